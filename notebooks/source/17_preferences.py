# %% [markdown] tags=["slide"]
# # 17 · Preferences
#
# **How does a model learn from "this one is better"?** By the end you can:
#
# - fit scores to wins and losses, which is how a reward model is trained;
# - derive the best model for a reward with a KL penalty;
# - derive the loss of DPO, and see that it is binary cross-entropy again;
# - estimate a KL from samples without its going negative.

# %% [markdown]
# We estimate 25 minutes to read, and 50 with the exercises. Two of this lesson's three losses are [lesson
# 06](06_binary_cross_entropy.ipynb)'s binary cross-entropy, and the third is [lesson 01](01_kl_divergence.ipynb)'s KL.
# You also need language models from [lesson 16](16_language_models.ipynb).

# %%
import numpy as np

import mlteach as ml

# %% [markdown] tags=["slide"]
# ## Who beat whom
#
# People find it hard to mark an answer out of ten, and easy to say which of two is better. Sport has the same kind of
# data. Nobody measures a team's strength. We see only who won.

# %% [markdown] tags=["step"]
# **1. Choose a distribution.** Either team $i$ beats team $j$ or it does not, so $y$ is Bernoulli.
#
# **2. Compute its parameter.** Give each team a score, and let the logit be the gap between the two:
#
# $$P(i \text{ beats } j) = \mathrm{sigmoid}(s_i - s_j)$$

# %% [markdown] tags=["slide"]
# **3. Minimise the NLL.** Name the teams so that $w$ won and $l$ lost. Then $y = 1$, and binary cross-entropy has one
# term:
#
# $$\ell = -\log \mathrm{sigmoid}(s_w - s_l)$$
#
# This is the **Bradley–Terry** model. Elo ratings in chess are these scores in other units.

# %% [markdown] tags=["predict"]
# You add 100 to every team's score. What happens to the loss?
#
# - [ ] It falls, since every team is now more likely to win.
#   Each game has one winner. The opponent gained 100 too.
# - [x] Nothing.
#   Only gaps appear in the loss, so only gaps can be learned. We must fix one score ourselves.
# - [ ] It rises, since the sigmoid saturates.
#   The sigmoid never sees a score, only a gap.

# %% [markdown] tags=["notes"]
# Ask: Add 100 to every score. What happens?
# Say: Nothing. Remember this: it is why log Z will cancel.

# %% [markdown]
# Here are the 273 games of 1987 among seven baseball teams. Each row of the file has a home team, an away team, and how
# often each won. We make two rows of it, one for each winner, and join them with `np.r_`. Under `weights`, a 5 counts
# its row five times. The first team's score is fixed at 0.

# %%
home, away, home_wins, away_wins = ml.datasets.columns("baseball")
teams = np.unique(home)
winner, loser = np.searchsorted(teams, np.r_[home, away]), np.searchsorted(teams, np.r_[away, home])
games = np.r_[home_wins, away_wins]


def bradley_terry(x, scores):
    scores = np.append(0, scores)
    return ml.Bernoulli(logits=scores[winner] - scores[loser])


season = ml.fit(bradley_terry, None, np.ones(len(games)), start={"scores": np.zeros(6)}, weights=games)
scores = np.append(0, season.params["scores"])
print(", ".join(f"{team} {score:.2f}" for team, score in zip(teams, scores, strict=True)))

# %%
surprises = np.log(1 + np.exp(scores[loser] - scores[winner]))
np.testing.assert_allclose(games @ surprises / games.sum(), season.nll)

error = season.standard_error_of(lambda scores: scores[3] - scores[2])  # Baltimore's 0 is not among these
print(f"{teams[4]} less {teams[3]}: {scores[4] - scores[3]:.2f} ± {error:.2f}")

# %% [markdown]
# Milwaukee comes first, but its lead over Detroit is only half a [standard error](13c_how_sure_is_a_fit.ipynb). One
# season cannot say which was the better team.

# %% [markdown] tags=["slide"]
# ## A reward model
#
# Replace the teams by two texts that answer one prompt, and the winner by the text that a person chose. A network reads
# a text $y$, and gives its score, which is now called a **reward**, $R(y)$:
#
# $$\ell = -\log \mathrm{sigmoid}\big(R(y_w) - R(y_l)\big)$$
#
# That is all that it takes to train a **reward model**.

# %% [markdown]
# Everything from here on is for one prompt, which we leave out of the formulas. With many prompts, average over them.
#
# ### Exercise: a reward model's loss
#
# `chosen` and `rejected` are arrays of rewards, with an entry for each pair. Return the mean loss. A gap may be in the
# hundreds.


# %% tags=["exercise"]
def my_preference_loss(chosen, rejected):
    # BEGIN SOLUTION
    return np.mean(np.logaddexp(0, rejected - chosen))
    # END SOLUTION


ml.check("preference_loss", my_preference_loss)

# %% [markdown] tags=["hint"]
# $-\log \mathrm{sigmoid}(z) = \log(1 + e^{-z})$, and `np.logaddexp(0, a)` is a safe $\log(1 + e^a)$.

# %% [markdown] tags=["slide"]
# ## More reward, but not at any price
#
# We have a trained language model, the **start** $q_0$, and want a model $q$ whose texts get more reward. The usual
# objective subtracts the mean reward, and adds a KL with a weight $\beta$:
#
# $$J(q) = -\mathbb{E}_{y \sim q}\big[R(y)\big] + \beta\, \mathrm{KL}(q \,\Vert\, q_0)$$

# %% [markdown] tags=["step"]
# Minimising this is called *reinforcement learning from human feedback*, or RLHF. **It is no NLL**: there are no data
# in it, and the model comes first in the KL.

# %% [markdown]
# To see all of it, we make the texts one word long. The start is real: GPT-2's twelve likeliest words after "I thought
# the film was", with their probabilities rescaled to sum to 1. So is the reward. A sentiment classifier, DistilBERT,
# read each sentence with a full stop added, and we take a quarter of its logit for "positive", which keeps the gaps
# between rewards to a few units. Both networks were run once, and the course stores the results.

# %%
words, start, logit = ml.datasets.columns("film_words", "word", "probability", "reward")
start, reward = start / start.sum(), logit / 4
for word, probability, score in zip(words, start, reward, strict=True):
    print(f"{word:10} start {probability:.2f}, reward {score:+.2f}")

# %% [markdown] tags=["slide"]
# ## Where is the KL?
#
# $J$ holds one KL, but it *is* another. Write both terms as one average over $q$, and take out $\beta$:
#
# $$J = \beta\, \mathbb{E}_q\left[\log \frac{q(y)}{q_0(y)} - \frac{R(y)}{\beta}\right] = \beta\, \mathbb{E}_q\left[\log
#   \frac{q(y)}{q_0(y)\, e^{R(y) / \beta}}\right]$$

# %% [markdown] tags=["step"]
# The denominator is a shape, and not yet a distribution. Divide it by its sum $Z$, and call the result the **tilt**:
#
# $$q^*(y) = \frac{q_0(y)\, e^{R(y) / \beta}}{Z} \qquad\qquad Z = \sum_y q_0(y)\, e^{R(y) / \beta}$$

# %% [markdown] tags=["slide"]
# So the denominator is $Z\, q^*(y)$. The log of a product is a sum, and $Z$ is a constant:
#
# $$J = \beta\, \mathbb{E}_q\left[\log \frac{q(y)}{q^*(y)}\right] - \beta \log Z = \beta\, \mathrm{KL}(q \,\Vert\,
#   q^*) - \beta \log Z$$

# %% [markdown] tags=["step"]
# $Z$ has no $q$ in it, and a KL is lowest, at zero, when its two sides are equal. So **the best model is the tilt.**
# The KL penalty is no patch: it decides which distribution we are fitting.

# %% [markdown]
# The tilt has the form of [Bayes' rule](14_priors_and_penalties.ipynb), with the start as the prior and $e^{R / \beta}$
# as the likelihood. As a check, compute both sides of that identity for 100 random models.


# %%
def objective(q, beta):
    return -q @ reward + beta * ml.kl(q, start)


beta = 0.5
shape = start * np.exp(reward / beta)
tilt = shape / shape.sum()

for q in np.random.default_rng(17).dirichlet(np.ones(12), size=100):
    np.testing.assert_allclose(objective(q, beta), beta * ml.kl(q, tilt) - beta * np.log(shape.sum()))
print(f"J is {objective(start, beta):.2f} at the start, and {objective(tilt, beta):.2f} at the tilt")

# %% [markdown] tags=["predict"]
# You want a harsh critic, so you change the sign of the reward. You let $\beta$ fall towards 0. What does the model
# write?
#
# - [ ] A variety of harsh reviews.
#   Variety comes from the KL term. Without it, nothing is gained by a second text.
# - [x] One text, whichever the reward model likes best, sensible or not.
#   As $\beta \to 0$, the largest $e^{R / \beta}$ outweighs all the others, and the start no longer matters.
# - [ ] The same as the start.
#   That is the other limit, $\beta \to \infty$.

# %% [markdown] tags=["notes"]
# Ask: Take the KL penalty away. What does the model write?
# Usual answer: Better and better reviews.
# Say: One text, which the reward model happens to overrate.

# %% tags=["explorer"]
ml.explorers.tilted_words()

# %% [markdown] tags=["notes"]
# Set: beta = 0.1  # Drag the ring along its curve.
# Say: Nearly all of the reward has been won. From here on the KL grows for almost nothing.
# Set: reward = "dislike"; beta = 0.01
# Say: It always writes "I thought the film was too." That is the highest reward, and it is no sentence.

# %% [markdown]
# **Try it.** Models on the dotted line have equal $J$. Its slope is $\beta$.
#
# 1. Drag the ring along its curve. How much of the reward does the first nat of KL win, and how much the second?
# 2. Choose *dislike*, and lower $\beta$ as far as it goes. Read the sentence that wins.
#
# With *praise*, the first nat wins over four fifths of the possible gain. With *dislike*, the model ends by always
# writing "I thought the film was too." That is no review, yet the classifier rates it the harshest. A reward model is a
# fit, and a model that maximises it exploits its errors. This is called **reward hacking**. The KL keeps the model
# among texts that the start would write.

# %% [markdown] tags=["derivation"]
# ## On paper: tilt a normal
#
# The start is a normal with mean 0 and standard deviation $\sigma$, and the reward is $R(y) = y$. Find the tilt, its
# mean reward, and its KL to the start. What does it take to double the reward?

# %% [markdown] tags=["hint"]
# Multiply $e^{-y^2 / (2\sigma^2)}$ by $e^{y / \beta}$, and complete the square in the exponent.

# %% [markdown] tags=["solution"]
# The exponent is
#
# $$-\frac{y^2}{2\sigma^2} + \frac{y}{\beta} = -\frac{(y - \sigma^2 / \beta)^2}{2\sigma^2} + \frac{\sigma^2}{2\beta^2}$$
#
# The last term has no $y$, so it goes into $Z$. The tilt is a normal of the same width, whose mean, and so mean reward,
# is $m = \sigma^2 / \beta$. By lesson 01, its KL to the start is $m^2 / (2\sigma^2)$. Twice the reward takes four times
# the KL.

# %% [markdown] tags=["slide"]
# ## DPO: skip the reward model
#
# So far there are two stages: fit a reward to the preferences, and then tilt. But the tilt can be solved for the
# reward. Take its log, and multiply by $\beta$:
#
# $$R(y) = \beta \log \frac{q^*(y)}{q_0(y)} + \beta \log Z$$

# %% [markdown] tags=["step"]
# $Z$ is a sum over every possible text, which nobody can compute. But the reward model's loss needs only the *gap*
# between two rewards, and both have the same $\beta \log Z$. **It cancels.**

# %% [markdown] tags=["slide"]
# Take any model $q$, and set $R = \beta \log(q / q_0)$. Then $q_0\, e^{R / \beta} = q$, and $Z = 1$. So $q$ is the tilt
# for this, its *implicit reward*. Put that into the Bradley–Terry loss, and train $q$ itself:
#
# $$\ell = -\log \mathrm{sigmoid}\left(\beta \log \frac{q(y_w)}{q_0(y_w)} - \beta \log \frac{q(y_l)}{q_0(y_l)}\right)$$

# %% [markdown] tags=["step"]
# This is **direct preference optimisation**, or DPO. **It is binary cross-entropy**, whose logit is $\beta$ times a
# difference of log ratios. So it is the NLL of the choices, and not of the texts.

# %% [markdown]
# If the derivation is right, DPO should find the tilt without ever seeing a reward. Draw 5,000 pairs of words from the
# start, and pick each winner at random, by the Bradley–Terry probability of the classifier's rewards. These preferences
# are model-labelled: no person chose them.

# %%
rng = np.random.default_rng(17)
first, second = rng.choice(12, size=(2, 5000), p=start)
first_wins = rng.random(5000) < 1 / (1 + np.exp(reward[second] - reward[first]))
pairs = np.where(first_wins, [first, second], [second, first]).T  # the winner, then the loser
pairs, counts = np.unique(pairs, axis=0, return_counts=True)


def dpo(pairs, logits):
    log_ratio = np.log(ml.Categorical(logits=logits).probs / start)
    winners, losers = pairs.astype(int).T
    return ml.Bernoulli(logits=beta * (log_ratio[winners] - log_ratio[losers]))


# %%
tuned = ml.fit(dpo, pairs, np.ones(len(pairs)), start={"logits": np.log(start)}, weights=counts)
model = ml.Categorical(logits=tuned.params["logits"]).probs

assert ml.kl(model, tilt) < ml.kl(start, tilt) / 10
print(f"at the start: loss {np.log(2):.2f}, KL to the tilt {ml.kl(start, tilt):.2f}")
print(f"after DPO:    loss {tuned.nll:.2f}, KL to the tilt {ml.kl(model, tilt):.2f}")

# %% [markdown]
# At the start every log ratio is 0, so **DPO's loss always begins at $\log 2$**. That the first KL is also 0.69 is a
# coincidence. It cannot reach 0 here, because the choices are partly chance.

# %% tags=["explorer"]
ml.explorers.dpo_on_pairs()

# %% [markdown] tags=["notes"]
# Set: pairs = 10
# Say: With few pairs the loss on them is low, and the model is far from the optimum.
# Set: pairs = 10000
# Say: The bars reach the marks. The loss stays well above zero.

# %% [markdown]
# **Try it.** With few pairs a word may win every time, which is lesson 06's separable data. So this explorer gives each
# implicit reward a wide normal prior.
#
# 1. Drag a ring from 10 pairs to 10,000. Where is the loss on its own pairs lowest? Is the model good there?
# 2. Change $\beta$. What happens to the losses, and to the bars?
#
# The loss on its own pairs is lowest with very few, where the model is worst. The losses do not depend on $\beta$,
# since the preferences fix the rewards. A lower $\beta$ turns the same rewards, and their errors, into a sharper tilt.
#
# ### Exercise: DPO's loss
#
# You get four arrays of log-probabilities of whole texts, with an entry for each pair: the model's for the chosen and
# the rejected text, and then the start's. Return the mean loss. Long texts can make the logit very large.


# %% tags=["exercise"]
def my_dpo_loss(chosen, rejected, start_chosen, start_rejected, beta):
    # BEGIN SOLUTION
    logit = beta * ((chosen - start_chosen) - (rejected - start_rejected))
    return np.mean(np.logaddexp(0, -logit))
    # END SOLUTION


ml.check("dpo_loss", my_dpo_loss)

# %% [markdown] tags=["hint"]
# Find each text's implicit reward, and then do as in the first exercise.

# %% [markdown] tags=["slide"]
# ## A KL from samples
#
# With whole texts, the KL to the start cannot be summed. So draw texts from $q$, and let $r = q_0(y) / q(y)$. The KL is
# the mean of $-\log r$. But that term is negative for some texts, so **a small sample's "KL" can be negative.**

# %% [markdown] tags=["step"]
# If $q$ allows every text that $q_0$ does, then $r$ averages $\sum_y q\, (q_0 / q) = 1$. So adding $r - 1$ changes no
# mean:
#
# $$\mathrm{KL}(q \,\Vert\, q_0) = \mathbb{E}_q\big[r - 1 - \log r\big]$$
#
# By lesson 01's tangent, $\log r \le r - 1$, so **no term of this is negative.**

# %% [markdown]
# Try both on 10,000 batches of eight words, from a model that has been tilted only a little.

# %%
gentle = start * np.exp(reward / 3)
gentle = gentle / gentle.sum()
r = (start / gentle)[rng.choice(12, size=(10_000, 8), p=gentle)]

print(f"exact KL {ml.kl(gentle, start):.3f}")
for name, terms in ("−log r", -np.log(r)), ("r − 1 − log r", r - 1 - np.log(r)):
    estimates = terms.mean(axis=1)
    np.testing.assert_allclose(estimates.mean(), ml.kl(gentle, start), atol=0.003)
    negative = np.mean(estimates < 0)
    print(f"{name:13}  mean {estimates.mean():.2f}, spread {estimates.std():.2f}, negative in {negative:.0%}")

# %% [markdown]
# Both are right on average. The second is also steadier while $q$ is near the start. Far from it, a rare text can have
# a huge $r$, and the second is then the noisier.
#
# ### Exercise: a KL that is never negative
#
# Texts were drawn from the model. From the arrays of their log-probabilities under the model and under the start,
# return the estimate of $\mathrm{KL}(q \,\Vert\, q_0)$ that is right on average and never negative.


# %% tags=["exercise"]
def my_kl_never_negative(log_model, log_start):
    # BEGIN SOLUTION
    log_r = log_start - log_model
    return np.mean(np.exp(log_r) - 1 - log_r)
    # END SOLUTION


ml.check("kl_never_negative", my_kl_never_negative)

# %% [markdown] tags=["hint"]
# Which ratio averages 1 over draws from the model? The distribution that you drew from goes underneath.

# %% [markdown] tags=["slide"]
# ## Recap
#
# - A preference is a Bernoulli whose logit is a gap between rewards. Only gaps can be learned.
# - Reward less $\beta$ times a KL is best at the tilt, $q_0\, e^{R / \beta} / Z$. With a small $\beta$, it exploits the
#   reward's errors.
# - DPO solves the tilt for the reward. $\log Z$ cancels, and binary cross-entropy is left.
# - From samples, $r - 1 - \log r$ estimates the KL and is never negative.
#
# Next, picking one partner out of many: [18 · Contrastive losses](18_contrastive_losses.ipynb).
