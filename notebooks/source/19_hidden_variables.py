# %% [markdown] tags=["slide"]
# # 19 · Hidden variables
#
# **How do I fit a model of something that I never saw?** By the end you can:
#
# - derive the ELBO, and say exactly how far it is from the NLL;
# - fit a mixture by expectation–maximisation, or EM;
# - derive the loss of a variational autoencoder, and say why it has a KL term;
# - spot the slip that collapses its code.

# %% [markdown]
# We estimate 25 minutes to read, and 50 with the exercises. The ELBO is [lesson 03](03_joint_kl.ipynb)'s chain rule for
# the joint KL again. You also need mixtures from [lesson 11](11_design_your_own_loss.ipynb), back-propagation from
# [lesson 12](12_neural_networks.ipynb), Bayes' rule from [lesson 14](14_priors_and_penalties.ipynb) and Adam from
# [lesson 16b](16b_a_training_loop.ipynb).

# %%
import numpy as np

import mlteach as ml

# %% [markdown] tags=["slide"]
# ## A column is missing
#
# The lengths $y$ of penguins' flippers have two humps. Suppose that there are two kinds of penguin, and that nobody
# wrote down the kind, $h$. It is a **hidden**, or *latent*, variable. The model picks $h$, and then draws $y$:
#
# $$p_\theta(h, y) = p_\theta(h)\, p_\theta(y \mid h)$$

# %% [markdown] tags=["step"]
# The likelihood is the probability of what was observed, so it adds up every $h$:
#
# $$\text{NLL} = -\log p_\theta(y) = -\log \sum_h p_\theta(h, y)$$
#
# Two kinds are easy to add up. If $h$ is a list of 100 numbers, the sum is out of reach.

# %% [markdown] tags=["slide"]
# ## A guess gives a bound
#
# Make a guess at $h$ for each $y$: any distribution $q(h \mid y)$. In this lesson $q$ is the guess, and $p_\theta$ is
# the model. The best guess would be the model's own
# **posterior**, $p_\theta(h \mid y)$. By the product rule,
#
# $$p_\theta(h, y) = p_\theta(y)\, p_\theta(h \mid y)$$

# %% [markdown] tags=["step"]
# Divide $q(h \mid y)$ by each side, take logs, and average over $h$ drawn from $q$. The factor $p_\theta(y)$ has no
# $h$, so its average is itself:
#
# $$\underbrace{\mathbb{E}_q \log \frac{q(h \mid y)}{p_\theta(h, y)}}_{\text{the bound}} = \underbrace{-\log
#   p_\theta(y)}_{\text{NLL}} + \underbrace{\mathbb{E}_q \log \frac{q(h \mid y)}{p_\theta(h \mid y)}}_{\text{KL from
#   guess to posterior}}$$

# %% [markdown] tags=["slide"]
# A KL is never negative, so the left side is **an upper bound on the NLL**. The two are equal when the guess is the
# posterior. The bound needs only $p_\theta(h, y)$, at values of $h$ that we draw from $q$.

# %% [markdown] tags=["step"]
# Minus the bound is called the **evidence lower bound**, or **ELBO**. Papers maximise the ELBO, and programs minimise
# the bound.

# %% [markdown] tags=["slide"]
# ## Where is the KL?
#
# Average over the true $p(y)$, and subtract its entropy. The left side becomes a joint KL, between "draw a real $y$,
# and guess its $h$" and the model:
#
# $$\mathrm{KL}\big(p(y)\, q(h \mid y) \,\Vert\, p_\theta(h, y)\big)$$

# %% [markdown] tags=["step"]
# The right side is lesson 03's chain rule for it:
#
# $$= \underbrace{\mathrm{KL}\big(p(y) \,\Vert\, p_\theta(y)\big)}_{\text{what we care about}} + \mathbb{E}_y\,
#   \underbrace{\mathrm{KL}\big(q(h \mid y) \,\Vert\, p_\theta(h \mid y)\big)}_{\text{the gap}}$$

# %% [markdown] tags=["predict"]
# You improve the guess $q$, and leave the model $\theta$ alone. The bound falls. What has happened to the NLL?
#
# - [ ] It fell by the same amount.
#   The NLL has no $q$ in it.
# - [x] Nothing. Only the gap has closed.
#   The bound is the NLL plus the gap, and a guess can change only the gap.
# - [ ] It rose to meet the bound.
#   The model has not changed, so neither has its NLL.

# %% [markdown] tags=["notes"]
# Ask: A better guess lowers the bound. Is the model better?
# Say: No. But the bound is now a better guide for the next change to the model.

# %% tags=["explorer"]
ml.explorers.bound_and_gap()

# %% [markdown] tags=["notes"]
# Press: E step
# See: KL from q to the posterior = 0.000
# Press: M step
# Say: The ring went to the bottom of the bound. The NLL fell at least as far, and a new gap has opened.
# Press: E step
# Press: M step

# %% [markdown]
# **Try it.** Only the second hump's mean $\mu$ is free here. Each guess on offer is the posterior for some value of
# $\mu$.
#
# 1. In *Which hump?*, drag the guess onto the model's curve. Where does the bound touch the NLL?
# 2. Press **M step**, which goes to the bottom of the bound. Did the NLL fall by more than the bound, or less?
# 3. Press **E step** and **M step** in turn. Where do you end?
#
# It touches at your $\mu$. The NLL then falls by more, since it starts equal to the bound and ends below it. In a few
# rounds you reach the star.

# %% [markdown] tags=["slide"]
# ## EM takes turns
#
# - **E step.** Set $q$ to the posterior. The gap closes, so the bound equals the NLL.
# - **M step.** Minimise the bound over $\theta$, with $q$ fixed.

# %% [markdown] tags=["step"]
# The new NLL is at most the new bound, which is at most the old bound, which was the old NLL. So **a round of EM never
# raises the NLL.** It can still end in a local minimum.

# %% [markdown]
# With $q$ fixed, the only part of the bound that has $\theta$ in it is $-\mathbb{E}_q \log p_\theta(h, y)$. That is the
# NLL of a table with no missing column, in which each penguin counts towards each kind with the weight $q$. So the M
# step is lesson 09's mean and variance, with weights.

# %%
flippers, species = ml.datasets.columns("penguins", "flipper_length_mm", "species")
y = flippers[:, None]  # a row for each penguin, and soon a column for each hump
shares, means, sigmas = np.array([0.5, 0.5]), np.array([180.0, 200.0]), np.array([10.0, 10.0])

for turn in range(101):
    joint = shares * np.exp(ml.Normal(means, sigmas).log_prob(y))
    q = joint / joint.sum(axis=1, keepdims=True)  # the E step
    if turn in (0, 1, 10, 100):
        nll, bound = -np.mean(np.log(joint.sum(axis=1))), np.mean(np.sum(q * np.log(q / joint), axis=1))
        np.testing.assert_allclose(bound, nll)
        print(f"after {turn:3} rounds: mean NLL {nll:.3f}, means {means[0]:.0f} and {means[1]:.0f} mm")
    shares, means = q.mean(axis=0), np.sum(q * y, axis=0) / q.sum(axis=0)  # the M step
    sigmas = np.sqrt(np.sum(q * (y - means) ** 2, axis=0) / q.sum(axis=0))

# %% [markdown]
# `ml.fit` minimises the NLL directly, and agrees. Now reveal the column that we hid.


# %%
def two_humps(x, share, means, sigmas):
    return ml.Mixture([share, 1 - share], [ml.Normal(means[0], sigmas[0]), ml.Normal(means[1], sigmas[1])])


direct = ml.fit(two_humps, None, flippers, start={"share": 0.5, "means": [185, 220], "sigmas": [10, 10]})
np.testing.assert_allclose(nll, direct.nll, atol=1e-5)
for name in np.unique(species):
    print(f"{name:9}  {np.mean(q[species == name, 1] > 0.5):4.0%} are put in the second hump")

# %% [markdown]
# The second hump is nearly the Gentoos. The other two species have similar flippers, so they share a hump: a hidden
# variable finds what differs in $y$, which need not be what you would name.
#
# ### Exercise: the E step
#
# Return the posterior of each hump for each `y`, with shape `(n, K)`. `shares`, `means` and `sigmas` have an entry for
# each of the $K$ humps. A `y` may lie far from them all.


# %% tags=["exercise"]
def my_hump_posterior(y, shares, means, sigmas):
    # BEGIN SOLUTION
    log_joint = np.log(shares) + ml.Normal(means, sigmas).log_prob(y[:, None])
    return np.exp(log_joint - np.logaddexp.reduce(log_joint, axis=1, keepdims=True))
    # END SOLUTION


ml.check("hump_posterior", my_hump_posterior)

# %% [markdown] tags=["hint"]
# The posterior is the softmax of $\log p_\theta(h, y)$, along each row.

# %% [markdown] tags=["slide"]
# ## A VAE lets a network guess
#
# Now let $y$ be an image, and $h$ a short list of numbers, its **code**.
#
# - The **prior** $p(h)$ is standard normal.
# - A **decoder** network $f_\theta(h)$ gives the mean of each pixel, with normal noise of width $\sigma$.

# %% [markdown] tags=["step"]
# - This posterior has no formula. So an **encoder** network reads $y$, and guesses a normal $q(h \mid y)$, with a mean
#   $\mu_j$ and a width $s_j$ for each number of the code.
#
# That is a **variational autoencoder**, or VAE.

# %% [markdown] tags=["slide"]
# Put $p_\theta(h, y) = p(h)\, p_\theta(y \mid h)$ into the bound, and split the log:
#
# $$\text{bound} = \underbrace{\mathbb{E}_q\big[-\log p_\theta(y \mid h)\big]}_{\text{reconstruction}} +
#   \underbrace{\mathrm{KL}\big(q(h \mid y) \,\Vert\, p(h)\big)}_{\text{KL to the prior}}$$

# %% [markdown] tags=["step"]
# **Nobody added the KL term as a regulariser.** It is the rest of the bound. To make a new image, we draw $h$ from the
# prior and decode it. Without the KL, the codes could lie where the prior never draws.

# %% [markdown] tags=["slide"]
# We know both terms. The first is lesson 08's squared error, summed over the $d$ pixels. The second is lesson 01's KL
# between normals, summed over the code:
#
# $$\frac{\mathbb{E}_q \Vert y - f_\theta(h) \Vert^2}{2\sigma^2} + \frac{d}{2} \log(2\pi\sigma^2) + \sum_j
#   \left(\frac{\mu_j^2 + s_j^2 - 1}{2} - \log s_j\right)$$

# %% [markdown] tags=["step"]
# One draw of $h$ estimates the first. Write it as $h = \mu + s\, \varepsilon$, with standard normal noise
# $\varepsilon$. The chance is now all in $\varepsilon$, so the chain rule can pass through $h$ to $\mu$ and $s$. This
# is **reparameterising**.

# %% [markdown]
# Do not confuse the two KLs. The KL to the *prior* is a term that we compute. The KL to the *posterior* is the gap,
# which we normally cannot. For pixels that are 0 or 1, use a Bernoulli decoder, and the first term is lesson 06's loss.
#
# ## Train one
#
# Our images are the 8 × 8 digits, and our code has two numbers, so that we can draw it. The encoder is one matrix,
# which gives both means and both $\log s$. The decoder has 24 tanh units. `with_ones` adds a column of ones, whose
# weights are the intercepts.

# %%
*pixels, digit = ml.datasets.columns("digits")
images, sigma = np.column_stack(pixels) / 16, 0.2


def with_ones(rows):
    return np.column_stack([rows, np.ones(len(rows))])


def encode(y, weights):
    outputs = with_ones(y - 0.3) @ weights[0]  # 0.3 is about the mean pixel
    return outputs[:, :2], np.exp(outputs[:, 2:])


def decode(h, weights):
    units = np.tanh(with_ones(h) @ weights[1])
    return with_ones(units) @ weights[2], units


# %% [markdown]
# Back-propagation is as in lesson 12, until it reaches $h$. From there a slope passes to $\mu$ unchanged, and to
# $\log s$ times $s\, \varepsilon$. The KL term adds its own slopes, $\mu$ and $s^2 - 1$. We give that term a weight
# $\beta$, which is 1 for now.


# %%
def terms_and_gradients(y, noise, weights, beta=1):
    mu, s = encode(y, weights)
    h = mu + s * noise
    decoded, units = decode(h, weights)
    reconstruction = -ml.Normal(decoded, sigma).log_prob(y).sum(axis=1)
    kl = np.sum((mu**2 + s**2 - 1) / 2 - np.log(s), axis=1)

    in_decoded = (decoded - y) / sigma**2
    in_units = (in_decoded @ weights[2][:-1].T) * (1 - units**2)
    in_h = in_units @ weights[1][:-1].T
    in_outputs = np.column_stack([in_h + beta * mu, in_h * s * noise + beta * (s**2 - 1)])
    layers = (y - 0.3, in_outputs), (h, in_units), (units, in_decoded)
    return reconstruction.mean(), kl.mean(), [with_ones(inputs).T @ slopes / len(y) for inputs, slopes in layers]


# %%
def train(beta, steps):
    rng = np.random.default_rng(19)
    weights = [rng.normal(0, width, shape) for width, shape in [(0.05, (65, 4)), (1, (3, 24)), (0.05, (25, 64))]]
    m, v = [0, 0, 0], [0, 0, 0]
    for t in range(1, steps + 1):
        batch = images[rng.integers(100, len(images), size=64)]  # the first 100 are held out
        for i, slope in enumerate(terms_and_gradients(batch, rng.normal(size=(64, 2)), weights, beta)[2]):
            m[i], v[i] = 0.9 * m[i] + 0.1 * slope, 0.999 * v[i] + 0.001 * slope**2
            rate = 0.02 * (1 - t / steps)
            weights[i] = weights[i] - rate * m[i] / (1 - 0.9**t) / (np.sqrt(v[i] / (1 - 0.999**t)) + 1e-8)
    return weights


weights = train(beta=1, steps=1200)

# %% [markdown]
# With only two numbers in the code, we can add up $p(h)\, p_\theta(y \mid h)$ on a grid, and so find the real NLL of
# the held-out images. It must lie below the bound.

# %%
axis = np.linspace(-4, 4, 81)
grid = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
log_prior = ml.Normal(0, 1).log_prob(grid).sum(axis=1) + 2 * np.log(0.1)  # a cell of the grid is 0.1 by 0.1
decoder = ml.Normal(decode(grid, weights)[0], sigma)
exact = -np.mean([np.logaddexp.reduce(log_prior + decoder.log_prob(image).sum(axis=1)) for image in images[:100]])

held_out, noise = np.tile(images[:100], (10, 1)), np.random.default_rng(0).normal(size=(1000, 2))
reconstruction, kl, _ = terms_and_gradients(held_out, noise, weights)
assert exact < reconstruction + kl
print(f"reconstruction {reconstruction:.1f} + KL {kl:.1f} = bound {reconstruction + kl:.1f}; NLL {exact:.1f} nats")

# %% [markdown]
# These are densities, so a loss can be negative. The bound less the NLL is the KL from $q$ to the posterior. It is
# large here, because our encoder is only a straight line.

# %% tags=["explorer"]
ml.explorers.code_to_digit(lambda h: decode(h, weights)[0], images[:10], encode(images, weights)[0], digit, sigma)

# %% [markdown] tags=["notes"]
# Say: Drag the ring across the plane. Every code decodes to something like a digit.
# Press: Ask the encoder
# Set: width = 0.01
# Say: A narrow guess reconstructs best, and its KL to the prior is large.

# %% [markdown]
# **Try it.** You are the encoder. Each numeral marks the middle of that digit's codes. The VAE never saw those labels.
#
# 1. Drag the ring across the plane, and watch the decoded image.
# 2. Find the code with the lowest bound for this image. Then press **Ask the encoder**. Did you beat it?
# 3. Move the width to each end. Which term rises? Can you get the bound below the NLL?
#
# Nearby codes give similar images. You can usually beat the encoder, since one matrix must guess for every image. A
# wide guess spoils the reconstruction, and a narrow one raises the KL. The bound is lowest in between, and never goes
# below the NLL.
#
# ### Exercise: a VAE's loss
#
# `y` and `decoded` have a row of pixels for each image, and `mu` and `log_var` a row for each image's code, where
# `log_var` is $\log s^2$. Return the bound, averaged over the images, without the constant
# $\tfrac{d}{2} \log(2\pi\sigma^2)$.


# %% tags=["exercise"]
def my_vae_loss(y, decoded, mu, log_var, sigma):
    # BEGIN SOLUTION
    reconstruction = np.sum((y - decoded) ** 2, axis=1) / (2 * sigma**2)
    kl = np.sum(mu**2 + np.exp(log_var) - 1 - log_var, axis=1) / 2
    return np.mean(reconstruction + kl)
    # END SOLUTION


ml.check("vae_loss", my_vae_loss)

# %% [markdown] tags=["hint"]
# Independent pixels multiply their densities, so their losses add. So do the code's KLs. Only the images are averaged.

# %% [markdown] tags=["derivation"]
# ## On paper: what does β do?
#
# A *β-VAE* multiplies the KL term by $\beta$. With a normal decoder of fixed width $\sigma$, show that it has the same
# best networks as an ordinary VAE with another $\sigma$.

# %% [markdown] tags=["hint"]
# Dividing a loss by a positive number does not move its minimum.

# %% [markdown] tags=["solution"]
# Leave out the constant, and divide by $\beta$:
#
# $$\frac{1}{\beta} \left(\frac{\Vert y - f_\theta(h) \Vert^2}{2\sigma^2} + \beta\, \mathrm{KL}\right) = \frac{\Vert y -
#   f_\theta(h) \Vert^2}{2 \beta \sigma^2} + \mathrm{KL}$$
#
# That is the ordinary bound with the variance $\beta \sigma^2$. So a large $\beta$ tells the model that the pixels are
# mostly noise.

# %% [markdown] tags=["predict"]
# A program takes the *mean* of the reconstruction term over the 64 pixels, and the *sum* of the KL over the code. Its
# loss falls smoothly. What has it learned?
#
# - [ ] The same as before, since a constant factor does not move a minimum.
#   The factor is on one term only, so it changes the balance between them.
# - [x] To ignore the code.
#   This is $\beta = 64$. Any use of the code now adds more KL than it saves in reconstruction.
# - [ ] Sharper images.
#   That would take *more* weight on the reconstruction.

# %% [markdown] tags=["notes"]
# Ask: A mean over the pixels, and a sum over the code. Does it matter?
# Usual answer: No, it is only a scale.
# Say: It multiplies β by the number of pixels.

# %% [markdown] tags=["slide"]
# ## A slip: a mean beside a sum
#
# Libraries average a squared error over every element unless told otherwise, so this slip is common.

# %% tags=["same"]
for beta, trained in (1, weights), (64, train(beta=64, steps=400)):
    kl = terms_and_gradients(held_out, noise, trained)[1]
    variety = decode(noise, trained)[0].std(axis=0).mean()
    print(f"β = {beta:2}: KL {kl:.1f} nats; a pixel varies by {variety:.2f} between codes")

# %% [markdown] tags=["step"]
# With the slip, the KL term is 0 and every code decodes to the same average digit. That is called **posterior
# collapse**.

# %% [markdown]
# ### Exercise: which noise did you assume?
#
# A program's loss is the mean squared error over `pixels` pixels, plus `beta` times the *mean* of the KL over the
# `code_size` numbers of the code. Return the $\sigma$ of the ordinary VAE that it is really training.


# %% tags=["exercise"]
def my_implied_sigma(beta, pixels, code_size):
    # BEGIN SOLUTION
    return np.sqrt(beta * pixels / (2 * code_size))
    # END SOLUTION


ml.check("implied_sigma", my_implied_sigma)

# %% [markdown] tags=["hint"]
# Write both means as sums. Multiply the whole loss by the number that gives the summed KL a weight of 1. What then
# divides the summed squared error is $2\sigma^2$.

# %% [markdown] tags=["slide"]
# ## Recap
#
# - With a hidden $h$, the NLL needs a sum. For any guess $q$, minus the ELBO is the NLL plus the KL from $q$ to the
#   posterior.
# - EM closes that gap, and then lowers the bound.
# - A VAE's loss is that bound: a reconstruction NLL, plus a KL to the prior. It is not the NLL itself.
# - Sum both terms. A weight on the KL acts as the decoder's variance.
#
# Next, a guess that needs no encoder: [20 · Diffusion](20_diffusion.ipynb).
