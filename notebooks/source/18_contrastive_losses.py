# %% [markdown] tags=["slide"]
# # 18 · Contrastive losses
#
# **How can a model learn from pairs, with no labels?** By the end you can:
#
# - derive InfoNCE, the loss of CLIP, as a softmax over candidates;
# - say what its best logit is;
# - show that it bounds the mutual information, and why the batch size caps that bound;
# - train two encoders to match the halves of a digit.

# %% [markdown]
# We estimate 20 minutes to read, and 40 with the exercises. A contrastive loss is [lesson
# 07](07_multiclass_cross_entropy.ipynb)'s softmax cross-entropy again, with a new set of classes in every batch. You
# also need the joint KL and mutual information from [lesson 03](03_joint_kl.ipynb), and minibatches from [lesson
# 16b](16b_a_training_loop.ipynb).

# %%
import numpy as np

import mlteach as ml

# %% [markdown] tags=["slide"]
# ## Which one is the partner?
#
# The web has billions of pictures $x$ with captions $y$. To model $p(y \mid x)$, we would need a distribution over
# every possible caption.

# %% [markdown] tags=["step"]
# Ask an easier question. Take $N$ pairs, and shuffle the captions. **Which of these $N$ captions belongs to this
# picture?** We know the answer, so the label is free. CLIP is a model that was trained in this way.

# %% [markdown] tags=["slide"]
# ## Follow the recipe
#
# **1. Choose a distribution.** The answer is one of $N$ candidates, so it is categorical.

# %% [markdown] tags=["step"]
# **2. Compute its parameters.** One network turns the picture into a vector $u$, and another turns each caption into a
# vector $v_j$. The networks are **encoders**, and the vectors are **embeddings**, scaled to length 1. Their dot product
# is then the cosine of the angle between them. Divide it by a temperature $T$ to get a logit:
#
# $$z_j = \frac{u \cdot v_j}{T}$$

# %% [markdown] tags=["slide"]
# **3. Minimise the NLL.** Picture $i$'s partner is caption $i$, so by lesson 07,
#
# $$\ell_i = -\log \frac{e^{u_i \cdot v_i / T}}{\sum_{j=1}^N e^{u_i \cdot v_j / T}}$$

# %% [markdown] tags=["step"]
# This is **InfoNCE**, the usual **contrastive loss**. It is ordinary maximum likelihood, for the question "which one?".
# The logits form an $N \times N$ table, whose labels are on the diagonal.

# %% [markdown] tags=["predict"]
# Every picture is already nearer to its own caption than to any other. You lower the temperature towards 0. What does
# the loss do?
#
# - [x] It falls towards 0.
#   The largest logit in each row is the partner's, and its lead grows without limit.
# - [ ] It stays the same, since no embedding has moved.
#   The order of the logits stays, but the loss also depends on the gaps between them.
# - [ ] It rises without limit.
#   That happens as soon as one picture is nearer to a wrong caption.

# %% [markdown] tags=["notes"]
# Ask: Every pair is matched. What does a lower temperature do?
# Say: It lowers the loss, as scaling up the logits did for separable data.

# %% tags=["explorer"]
ml.explorers.partner_table()

# %% [markdown] tags=["notes"]
# Set: temperature = 0.1
# Say: Every row is right and sure.
# Set: angle = 30  # Drag the ring onto picture A.
# Say: One caption in the wrong place spoils two rows, and the best temperature is now higher.

# %% [markdown]
# **Try it.** Here an embedding has two numbers, so it is a point on a circle.
#
# 1. Drag caption d onto its picture D, and then onto A. Which rows of the table change?
# 2. With d in each of those places, find the best temperature.
#
# On A it spoils row D, which has lost its partner, and row A, which has gained a rival. With every pair matched, the
# lowest temperature is best. With a mistake, the loss has a minimum. A cosine lies between −1 and 1, so without $T$ the
# model could never be sure. CLIP learns $T$ along with the networks.
#
# ### Exercise: InfoNCE
#
# `similarities[i, j]` is the cosine between picture `i` and caption `j`. Return the mean loss over the pictures. The
# temperature may be tiny.


# %% tags=["exercise"]
def my_info_nce(similarities, temperature):
    # BEGIN SOLUTION
    logits = similarities / temperature
    return np.mean(np.logaddexp.reduce(logits, axis=1) - np.diag(logits))
    # END SOLUTION


ml.check("info_nce", my_info_nce)

# %% [markdown] tags=["hint"]
# Each row's loss is its log-sum-exp, less its entry on the diagonal. `np.logaddexp.reduce(logits, axis=1)` is a safe
# log-sum-exp.

# %% [markdown] tags=["slide"]
# ## The best logit
#
# By lesson 02, the best model gives the true probability that candidate $j$ is the partner. If it is, then $y_j$ was
# drawn from $p(y \mid x)$, and every other candidate from the marginal $p(y)$. So the candidates that we see have the
# density
#
# $$p(y_j \mid x) \prod_{k \ne j} p(y_k) = \frac{p(y_j \mid x)}{p(y_j)} \prod_{k=1}^N p(y_k)$$

# %% [markdown] tags=["step"]
# The last product is the same for every $j$, and each $j$ was equally likely beforehand. So by Bayes' rule, the chance
# of $j$ is in proportion to the ratio in front.

# %% [markdown] tags=["slide"]
# A softmax gives chances in proportion to $e^{z_j}$. So the best logit is
#
# $$z(x, y) = \log \frac{p(y \mid x)}{p(y)} + c(x)$$
#
# where $c(x)$ can be anything, since a softmax ignores what is added to a whole row.

# %% [markdown] tags=["step"]
# **The model learns how much more likely $x$ makes $y$**, and not how likely $y$ is. "A photo" suits every picture, so
# it is evidence for none.

# %% [markdown]
# ### Exercise: which is the partner?
#
# For each of the $N$ candidates, `given_x` holds $p(y_j \mid x)$ and `overall` holds $p(y_j)$. Return the probability
# that each is the partner.


# %% tags=["exercise"]
def my_partner_chances(given_x, overall):
    # BEGIN SOLUTION
    ratios = given_x / overall
    return ratios / np.sum(ratios)
    # END SOLUTION


ml.check("partner_chances", my_partner_chances)

# %% [markdown] tags=["hint"]
# Take the softmax of the best logits, and simplify.

# %% [markdown] tags=["slide"]
# ## Where is the KL?
#
# As always, the expected loss is a conditional KL plus a constant. But there is a second KL. Average the best logit,
# without its $c$, over true pairs:
#
# $$I = \mathbb{E}_{x, y} \log \frac{p(y \mid x)}{p(y)} = \mathrm{KL}\big(p(x, y) \,\Vert\, p(x)\, p(y)\big)$$
#
# This is lesson 03's **mutual information**: how far $x$ and $y$ are from being independent.

# %% [markdown] tags=["step"]
# We will show that any model's expected loss $L$ gives a **lower bound** on it:
#
# $$I \ge \log N - L$$

# %% [markdown] tags=["slide"]
# Put the partner first, and write $\lambda$ for the model's softmax probability of the first candidate. Call a
# candidate that is drawn from $p(y)$ a *stranger*. $P$ draws a partner and strangers. $Q$ draws only strangers, and
# then favours the batches in which the model picks the first:
#
# $$P = p(x)\, p(y_1 \mid x) \prod_{k \gt 1} p(y_k) \qquad\quad Q = p(x)\, N \lambda \prod_{k} p(y_k)$$

# %% [markdown] tags=["step"]
# $P$ is the truth. Is $Q$ a distribution? If all $N$ candidates are strangers, none is special, so $\lambda$ averages
# $1 / N$. Then $N \lambda$ averages 1, and so the total of $Q$ is 1.

# %% [markdown] tags=["slide"]
# In the ratio $P / Q$, $p(x)$ and the strangers cancel. Split the log, and recall that $-\log \lambda$ is the loss:
#
# $$\mathrm{KL}(P \,\Vert\, Q) = \mathbb{E}_P\left[\log \frac{p(y_1 \mid x)}{p(y_1)} - \log N - \log \lambda\right] =
#   I - \log N + L$$

# %% [markdown] tags=["step"]
# A KL is never negative, so $I \ge \log N - L$. And a loss is never negative, so **this bound can never exceed
# $\log N$**, however large $I$ is.

# %% [markdown]
# Test it on a known truth. Let $x$ be standard normal, and $y = x + \sigma \varepsilon$ with standard normal noise
# $\varepsilon$. Then $p(y \mid x)$ has variance $\sigma^2$, and $p(y)$ has variance $1 + \sigma^2$. A normal's entropy
# is $\tfrac12 \log(2 \pi e \times \text{variance})$, and $I = H(Y) - H(Y \mid X)$ is the gap between the two, $\tfrac12
# \log(1 + 1 / \sigma^2)$. We know the best logits too, so there is nothing to train.

# %%
sigma, rng = 0.2, np.random.default_rng(18)
marginal = ml.Normal(0, np.sqrt(1 + sigma**2))
information = np.log(1 + 1 / sigma**2) / 2
np.testing.assert_allclose(
    information, ml.conditional_kl(lambda x: ml.Normal(x, sigma), lambda x: marginal, ml.Normal(0, 1))
)

print(f"mutual information {information:.2f} nats")
for n in (2, 8, 32):
    x = rng.normal(size=(20_000 // n, n, 1))  # many batches of n pairs
    y = rng.normal(x, sigma).transpose(0, 2, 1)
    logits = ml.Normal(x, sigma).log_prob(y) - marginal.log_prob(y)  # an n × n table for each batch
    loss = np.mean(np.logaddexp.reduce(logits, axis=2) - np.diagonal(logits, axis1=1, axis2=2))
    assert np.log(n) - loss < information
    print(f"N = {n:2}: loss {loss:.2f}, log N − loss {np.log(n) - loss:.2f}")

# %% [markdown] tags=["predict"]
# You train the same networks with batches of 32 and of 1,024. The larger batch ends with a higher loss. Which model is
# better?
#
# - [ ] The one with the lower loss.
#   It sat an easier test. Picking one of 32 is easier than picking one of 1,024.
# - [ ] The one with the larger batch, always.
#   It may well be, but these two numbers do not show it.
# - [x] These two losses cannot say.
#   Even the best possible model's loss grows with $N$. Score both on held-out batches of one size.

# %% [markdown] tags=["notes"]
# Ask: A larger batch gave a higher loss. Is the model worse?
# Usual answer: Yes.
# Say: The question got harder. Compare at one batch size.

# %% tags=["explorer"]
ml.explorers.information_bound()

# %% [markdown] tags=["notes"]
# Set: n = 128
# Say: The model is the same, and the best there is, yet its loss has risen. The bound has nearly reached the truth.
# Set: n = 8; sigma = 0.01
# Say: Now there are 4.6 nats to find, and eight candidates can show at most 2.1.

# %% [markdown]
# **Try it.** The model is always the best possible one. Its loss is averaged over 600 simulated questions.
#
# 1. Drag a ring from $N = 2$ to 128. What do the loss and the bound do?
# 2. Go back to $N = 8$, and drag the line of the mutual information as high as it goes. Does the bound follow?
#
# The loss rises with $N$, while the bound rises towards $I$. With eight candidates it stops at $\log 8 = 2.08$: the
# question has become so easy that the loss is nearly 0, and leaves little to learn from. That is one reason why
# contrastive models use huge batches.

# %% [markdown] tags=["derivation"]
# ## On paper: nothing to find
#
# Suppose that $x$ and $y$ are independent. What is the best logit, and the best expected loss? Then suppose that $y$ is
# an exact copy of $x$, which takes $K$ equally likely values. What is $I$? With $N = 2$, what is the best expected
# loss?

# %% [markdown] tags=["hint"]
# In the second case, the stranger happens to equal the partner with probability $1 / K$. What can the model do then?

# %% [markdown] tags=["solution"]
# If they are independent, $p(y \mid x) / p(y) = 1$, so all the logits are equal and the loss is $\log N$. The bound is
# 0, which is $I$. This is also about what an untrained model scores, so check it at your first step.
#
# For a copy, $p(y \mid x) / p(y) = K$ on every true pair, so $I = \log K$. The model is certain unless the stranger is
# a duplicate, when it must toss a coin. So the expected loss is $(\log 2) / K$, and the bound is $(1 - 1 / K) \log 2$.
# Duplicates in a batch put a floor under a contrastive loss.

# %% [markdown] tags=["slide"]
# ## Two halves of a digit
#
# Let $x$ be the top half of a handwritten digit, and $y$ its bottom half. Each gets its own encoder, a matrix that
# turns 32 pixels into 8 numbers. **We never use the digits' labels.**

# %% [markdown] tags=["step"]
# The table can be read both ways: each top picks a bottom along its row, and each bottom picks a top down its column.
# **CLIP's loss is the mean of the two.**

# %%
*pixels, digit = ml.datasets.columns("digits")
images = np.column_stack(pixels)[np.argsort(rng.random(len(digit)))] / 16
images = images - images[:1297].mean(axis=0)
training, held_out = images[:1297], images[1297:]


def embed(halves, encoder):
    raw = halves @ encoder
    lengths = np.linalg.norm(raw, axis=1, keepdims=True)
    return raw / lengths, lengths


# %% [markdown]
# The gradient is lesson 07's: for each logit, the probability less the label. From there it goes back through the dot
# products. Scaling to length 1 then removes the part of a slope that points along the embedding, since a longer vector
# has the same direction, and divides the rest by the length. In symbols, if $u = a / \lVert a \rVert$ and the slope in
# $u$ is $g$, then the slope in $a$ is $\big(g - (u \cdot g)\, u\big) / \lVert a \rVert$.


# %%
def loss_and_gradients(batch, encoders, temperature=0.1):
    tops, bottoms, n = batch[:, :32], batch[:, 32:], len(batch)
    (u, u_lengths), (v, v_lengths) = embed(tops, encoders[0]), embed(bottoms, encoders[1])
    weights = np.exp(u @ v.T / temperature)
    by_rows, by_columns = weights / weights.sum(axis=1, keepdims=True), weights / weights.sum(axis=0)
    loss = -np.mean(np.log(np.diag(by_rows)) + np.log(np.diag(by_columns))) / 2

    slopes = ((by_rows + by_columns) / 2 - np.eye(n)) / (n * temperature)  # in each cosine
    in_u, in_v = slopes @ v, slopes.T @ u
    in_u = (in_u - u * np.sum(u * in_u, axis=1, keepdims=True)) / u_lengths
    in_v = (in_v - v * np.sum(v * in_v, axis=1, keepdims=True)) / v_lengths
    return loss, np.array([tops.T @ in_u, bottoms.T @ in_v])


# %% [markdown]
# Check the gradient against a small step in a random direction, and then train on minibatches of 100 pairs.

# %%
encoders, nudge = rng.normal(size=(2, 2, 32, 8))
ahead, behind = (loss_and_gradients(training[:50], encoders + step * nudge)[0] for step in (1e-6, -1e-6))
np.testing.assert_allclose(
    (ahead - behind) / 2e-6, np.sum(loss_and_gradients(training[:50], encoders)[1] * nudge), rtol=1e-5
)

for _ in range(400):
    batch = training[np.argsort(rng.random(len(training)))[:100]]
    encoders = encoders - 3 * loss_and_gradients(batch, encoders)[1]

# %% tags=["slide"]
for n in (10, 100, 500):
    batches = held_out.reshape(-1, n, 64)
    loss = np.mean([loss_and_gradients(batch, encoders)[0] for batch in batches])
    print(f"N = {n:3}: held-out loss {loss:.2f}, log N − loss {np.log(n) - loss:.2f}")

# %% [markdown] tags=["step"]
# One model has three different losses. Each shows that the top half of a digit holds at least $\log N - L$ nats about
# its bottom half.

# %% [markdown]
# The true mutual information may be much larger. The bound falls short both because $N$ is finite and because two
# matrices cannot give the best logits.
#
# ### Exercise: CLIP's loss
#
# Row `i` of `pictures` and row `i` of `captions` are the embeddings of one pair, not yet scaled. Return CLIP's loss.


# %% tags=["exercise"]
def my_clip_loss(pictures, captions, temperature):
    # BEGIN SOLUTION
    u = pictures / np.linalg.norm(pictures, axis=1, keepdims=True)
    v = captions / np.linalg.norm(captions, axis=1, keepdims=True)
    logits = u @ v.T / temperature
    totals = np.logaddexp.reduce(logits, axis=1) + np.logaddexp.reduce(logits, axis=0)
    return np.mean(totals / 2 - np.diag(logits))
    # END SOLUTION


ml.check("clip_loss", my_clip_loss)

# %% [markdown] tags=["hint"]
# Scale each row to length 1, and make the table. The other direction is InfoNCE on its transpose.

# %% [markdown] tags=["slide"]
# ## Recap
#
# - InfoNCE is softmax cross-entropy for "which candidate is the partner?". CLIP asks it both ways.
# - Its best logit is $\log \big(p(y \mid x) / p(y)\big)$, plus any term in $x$ alone.
# - $\log N - L$ is a lower bound on the mutual information, and never exceeds $\log N$.
# - So losses at different batch sizes do not compare.
#
# Next, a model of $y$ with a cause that nobody saw: [19 · Hidden variables](19_hidden_variables.ipynb).
