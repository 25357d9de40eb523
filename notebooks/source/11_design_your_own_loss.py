# %% [markdown] tags=["slide"]
# # 11 · Design your own loss
#
# **What if no loss that you know suits your data?** By the end you can:
#
# - derive losses for outliers, counts and two-humped data, all from one recipe;
# - read from a loss how hard each point pulls on the fit;
# - write a distribution of your own, and fit and explore it;
# - find each loss in PyTorch and scikit-learn, and say how theirs differs.

# %% [markdown]
# About 35 minutes. You need the recipe from [lesson 04](04_maximum_likelihood.ipynb), and the normal losses of
# [lesson 08](08_mean_squared_error.ipynb) and [lesson 09](09_variance_estimation.ipynb). As in lesson 01, $q$ is
# the model's distribution. Here $s$ is a scale like $\sigma$, and no longer its logarithm.

# %%
import numpy as np
from scipy.special import gammaln

import mlteach as ml

# %% [markdown] tags=["slide"]
# ## How long is your journey to work?
#
# Last week it took 20, 22, 23, 25 and 90 minutes. On Friday the train broke down.

# %%
minutes = np.array([20, 22, 23, 25, 90])
print(f"mean {minutes.mean():.0f} minutes, median {np.median(minutes):.0f} minutes")

# %% [markdown] tags=["step"]
# Squared error predicts the mean, 36 minutes, which is like none of the five days. A normal distribution finds Friday
# so incredible that it spoils the other days to get nearer. To change the loss, **change the distribution**.

# %% [markdown] tags=["slide"]
# ## Outliers: the Laplace distribution
#
# **1. Choose a distribution over $y$.** The Laplace density has a centre $\mu$ and a scale $s$, which plays the part
# of $\sigma$. Its exponent has no square, so its tails fall more slowly than a normal's:
#
# $$q(y) = \frac{1}{2s} \exp\left(-\frac{\lvert y - \mu \rvert}{s}\right)$$

# %% [markdown] tags=["step"]
# **2. Let the model compute its parameters from $x$.** The centre is $\mu = f_\theta(x)$, so the residuals are
# $r_i = y_i - f_\theta(x_i)$. One $s$ serves for all.

# %% [markdown] tags=["slide"]
# **3. Minimise the NLL.** The log splits the product and undoes the exponential. Average over the $n$ pairs, and only
# the **mean absolute error** depends on $\theta$:
#
# $$L(\theta) = \log 2s + \frac1s \cdot \frac1n \sum_{i=1}^n \lvert r_i \rvert$$

# %% [markdown] tags=["step"]
# **4. Predict.** The mode is $\mu$. Where does it settle, if one $\mu$ serves all points? Nudge it up:
# $\lvert r_i \rvert$ grows for each point below it, and shrinks by as much for each point above. So
#
# $$\frac{\partial L}{\partial \mu} = \frac{\text{number of points below } \mu - \text{number above}}{ns}$$
#
# The loss falls until there are as many below as above. **Absolute error finds the median.**

# %%
np.testing.assert_allclose(np.log(2 * 5) + np.mean(np.abs(minutes - 30)) / 5, ml.nll(ml.Laplace(30, 5), minutes))

journey = ml.fit(lambda x, mu: ml.Laplace(mu, 5), np.arange(5), minutes, start={"mu": 0})  # this model ignores x
print(f"the best Laplace centre is {journey.params['mu']:.1f} minutes")

# %% [markdown]
# ### Exercise: the best scale
#
# Set the derivative of $L$ with respect to $s$ to zero, as lesson 09 did for $\sigma$. Return the best $s$ for
# observations `y` and predictions `mu`, two arrays of the same length.


# %% tags=["exercise"]
def my_laplace_scale(y, mu):
    # BEGIN SOLUTION
    return np.mean(np.abs(y - mu))
    # END SOLUTION


ml.check("laplace_scale", my_laplace_scale)

# %% [markdown] tags=["hint"]
# Call the mean absolute error $A$. Then $L = \log 2 + \log s + A / s$, whose derivative is $1/s - A/s^2$.

# %% [markdown] tags=["slide"]
# ## Wilder outliers: Student's t
#
# These tails fall only as a power of the residual $r$. The smaller the *degrees of freedom* $\nu$, the heavier they
# are. The number $C_\nu$ makes the area 1:
#
# $$q(y) = \frac{C_\nu}{s} \left(1 + \frac{r^2}{\nu s^2}\right)^{-(\nu + 1)/2}$$

# %% [markdown] tags=["step"]
# The log brings the power down. One point's loss $\ell$ grows only like the logarithm of its miss:
#
# $$\ell(r) = \frac{\nu + 1}{2} \log\left(1 + \frac{r^2}{\nu s^2}\right) + \log s - \log C_\nu$$

# %% [markdown] tags=["slide"]
# A point **pulls** the fit towards itself with strength $d\ell / dr$: the rate at which its loss falls as the fit comes
# nearer. The best fit balances the pulls. With $s = 1$, and constants left out:
#
# | noise | loss $\ell$ | pull $d\ell / dr$ | far away, the pull |
# |---|---|---|---|
# | normal | $r^2 / 2$ | $r$ | keeps growing |
# | Laplace | $\lvert r \rvert$ | $+1$ or $-1$ | stays the same |
# | Student's t | $\frac{\nu + 1}{2} \log(1 + r^2 / \nu)$ | $(\nu + 1)\, r / (\nu + r^2)$ | fades to 0 |

# %%
r, nu = np.linspace(-8, 8, 9), 2
t_loss = ml.nll(ml.StudentT(nu, 0, 1), r, reduction="none") - ml.nll(ml.StudentT(nu, 0, 1), [0])  # constants cancel
np.testing.assert_allclose((nu + 1) / 2 * np.log(1 + r**2 / nu), t_loss, atol=1e-12)

# %% [markdown] tags=["predict"]
# One point lies far above a line fitted by absolute error. You drag it twice as far away, and refit. What does the line
# do?
#
# - [ ] It rises, though less than a least squares line would.
#   The point's loss doubles, but a line answers to pulls, and this pull has not changed.
# - [x] It does not move at all.
#   The point pulled with strength 1 before, and does so still. The same line balances the same pulls.
# - [ ] It sinks back towards the other points.
#   That takes a pull that fades with distance, as under Student's t.

# %% tags=["explorer"]
ml.explorers.outlier_pull()

# %% [markdown]
# **Try it.** Each line is the best fit under its own noise, with $s = 1$. The marks on the last two panels show the
# moved point's loss and pull under each fit.
#
# 1. Drag the point up to 9, and watch the slopes. Which line follows it, which stands still, and which lets go?
# 2. Press **Put the point in line**, then raise it slowly. Where is its pull on the t line strongest?
# 3. With the point at 9, raise $\nu$ to 100. What has Student's t become? Could you have told from the densities alone
#    that the fits would differ so much?
#
# The t pull peaks at $r = \sqrt{\nu}$. Beyond that the line lets go, so with a large $\nu$ it acts like the normal one.

# %% [markdown] tags=["predict"]
# On the same data, a normal model has a mean squared error of 9 and a Laplace model a mean absolute error of 2. Which
# describes the data better?
#
# - [ ] The Laplace model, since 2 is less than 9.
#   The two numbers have different units. Measure $y$ in other units and their order can reverse.
# - [ ] There is no telling: choosing a loss is a matter of taste.
#   Each loss is a claim about how $y$ is distributed, and data can test a claim.
# - [x] The one with the lower NLL, constants included.
#   Both are then in nats, and their difference estimates the difference between their KLs from the truth.

# %% [markdown]
# Try that on 21 days at a chemical plant. We predict its *stack loss*, the ammonia that escapes, from three readings.
# So few days leave none to hold out, but the models start level: each has three weights, an intercept and a scale.

# %%
plant = ml.datasets.load("stackloss")
readings, escaped = plant[["air_flow", "water_temp", "acid_conc"]].to_numpy(), plant["stack_loss"].to_numpy()


def fit_plant(name, family, days=slice(None)):
    def model(x, w, b, log_s):
        return family(x @ w + b, np.exp(log_s))

    best = ml.fit(model, readings[days], escaped[days], start={"w": np.zeros(3), "b": 0, "log_s": 0})
    print(f"{name:15} weights", *(f"{w:5.2f}" for w in best.params["w"]), f"  mean NLL {best.nll:.2f}")
    return model(readings, **best.params)


# %%
normal = fit_plant("normal", ml.Normal)
laplace = fit_plant("Laplace", ml.Laplace)
student = fit_plant("t, ν = 2", lambda mu, s: ml.StudentT(2, mu, s))
ordinary_days = np.argsort(np.abs(escaped - student.mode))[:-4]
trimmed = fit_plant("normal, 17 days", ml.Normal, ordinary_days)

# %% [markdown]
# The heavy tails score a little better, and they change the story: the weight of water temperature drops from 1.30 to
# 0.57 and 0.56. The normal model agrees, at 0.58, once the four oddest days are deleted. (That last NLL is of other
# data, so it cannot be compared.) The heavy-tailed fits got there with nothing deleted.

# %% [markdown] tags=["slide"]
# ## Counts: the Poisson distribution
#
# **1. Choose a distribution over $y$.** A count of independent, rare events, with $\mu$ of them expected, has
#
# $$q(y) = \frac{\mu^y e^{-\mu}}{y!} \qquad y = 0, 1, 2, \dots$$

# %% [markdown] tags=["step"]
# **2. Let the model compute its parameters from $x$.** The mean must be positive, so the model's raw output
# $z = f_\theta(x)$ is its logarithm: $\mu = e^z$.

# %% [markdown] tags=["slide"]
# **3. Minimise the NLL.** The log turns the three factors into three terms. Then put in $\mu = e^z$:
#
# $$\ell = \mu - y \log \mu + \log y! = e^z - yz + \log y!$$

# %% [markdown] tags=["step"]
# The last term has no $z$, so $\partial \ell / \partial z = e^z - y = \mu - y$: prediction minus observation, as in
# binary cross-entropy. With one $\mu$ for all points, these sum to zero at the mean of $y$.

# %% [markdown] tags=["step"]
# **4. Predict.** Report the probability of each count, or the mode. That is $\mu$ rounded down.

# %% [markdown]
# Each of these 280 counts is the number of soldiers killed by horse kicks in one Prussian army corps in one year. In
# code, $\log y!$ is `gammaln(y + 1)`.

# %%
deaths = ml.datasets.load("horse_kicks")["deaths"].to_numpy()
mu, counts = deaths.mean(), np.arange(5)
loss = np.mean(mu - deaths * np.log(mu) + gammaln(deaths + 1))

np.testing.assert_allclose(loss, ml.nll(ml.Poisson(mu), deaths))
print(f"μ = {mu:.1f}, mean NLL {loss:.3f} nats")
for count, seen, share in zip(counts, np.bincount(deaths), np.exp(ml.Poisson(mu).log_prob(counts)), strict=True):
    print(f"y = {count}: seen {seen:3} times, expected {len(deaths) * share:3.0f}")

# %% [markdown]
# One parameter accounts for the whole table.
#
# ### Exercise: a loss from a story
#
# A caller redials until someone answers, and $y = 0, 1, 2, \dots$ counts the failed tries. Each try succeeds
# independently with probability $\lambda = \mathrm{sigmoid}(z)$. Work out $q(y)$, and return the mean NLL. The arrays
# `y` and `logits` hold one $y$ and one $z$ for each caller. Make it right for large logits too.


# %% tags=["exercise"]
def my_geometric_nll(y, logits):
    # BEGIN SOLUTION
    return np.mean(y * np.logaddexp(0, logits) + np.logaddexp(0, -logits))
    # END SOLUTION


ml.check("geometric_nll", my_geometric_nll)

# %% [markdown] tags=["hint"]
# There are $y$ failures and then one success, so $q(y) = (1 - \lambda)^y \lambda$. This is the geometric distribution.

# %% [markdown] tags=["hint"]
# As in [lesson 06](06_binary_cross_entropy.ipynb), $-\log \lambda = \log(1 + e^{-z})$ and
# $-\log(1 - \lambda) = \log(1 + e^{z})$. A safe $\log(1 + e^a)$ is `np.logaddexp(0, a)`.

# %% [markdown] tags=["slide"]
# ## Two humps: a mixture
#
# Penguin flippers come in two sizes, because one species is larger. So let a share $\alpha$ of the birds follow one
# normal density $q_1$, and the rest another, $q_2$. The probabilities of the two cases add:
#
# $$\ell = -\log\big(\alpha\, q_1(y) + (1 - \alpha)\, q_2(y)\big)$$

# %% [markdown] tags=["step"]
# The log of a sum does not split, so no familiar error is left. **The NLL is still a loss**, and we can minimise it.

# %% [markdown]
# A sigmoid keeps $\alpha$ between 0 and 1. There is no input, so `ml.fit` gets zeros for $x$.

# %%
flippers = ml.datasets.load("penguins")["flipper_length_mm"].dropna().to_numpy()


def two_humps(x, logit, means, log_sigmas):
    alpha = 1 / (1 + np.exp(-logit))
    return ml.Mixture([alpha, 1 - alpha], [ml.Normal(means[k], np.exp(log_sigmas[k])) for k in (0, 1)])


start = {"logit": 0, "means": [185, 220], "log_sigmas": [2, 2]}  # apart: identical humps get identical pulls
humps = two_humps(None, **ml.fit(two_humps, np.zeros(len(flippers)), flippers, start).params)

# %%
(alpha, _), (first, second) = humps.weights, humps.components
loss = -np.mean(np.log(alpha * np.exp(first.log_prob(flippers)) + (1 - alpha) * np.exp(second.log_prob(flippers))))

np.testing.assert_allclose(loss, ml.nll(humps, flippers))
print(f"two humps, at {first.mean:.0f} and {second.mean:.0f} mm: mean NLL {loss:.2f}")
one_hump = ml.Normal(flippers.mean(), flippers.std())
print(f"one hump, at {one_hump.mean:.0f} mm: mean NLL {ml.nll(one_hump, flippers):.2f}")

# %% [markdown]
# Squared error would predict 201 mm, between the humps, where birds are rarer than at either.

# %% [markdown] tags=["slide"]
# ## A family of your own
#
# Spending is positive, and varies more when it is large. The **gamma** distribution suits it. It has mean $\mu$ and
# standard deviation $\mu / \sqrt{k}$, where $k$ is its *shape*. The number $\Gamma(k)$ makes the area 1:
#
# $$q(y) = \frac{(k / \mu)^k\, y^{k - 1}\, e^{-ky / \mu}}{\Gamma(k)} \qquad y \gt 0$$

# %% [markdown] tags=["step"]
# Take the log of each factor in turn:
#
# $$\log q(y) = k \log\frac{k}{\mu} + (k - 1) \log y - \frac{ky}{\mu} - \log \Gamma(k)$$

# %% [markdown]
# The helper has no gamma, so write one. `log_prob` is the formula above, with `gammaln` for $\log \Gamma$. `support`
# says what $y$ can be: `"real"`, `"positive"`, `"unit"` (0 to 1), `"counts"`, `"binary"` or `"classes"`. Those two
# are enough for `ml.fit`, and a picture also needs `mean` and `mode`. The mode is where the derivative of $\log q$,
# $(k - 1)/y - k/\mu$, is zero, or at $y = 0$ if $k \le 1$. A parameter may be an array, with an entry for each $x$.


# %% tags=["slide"]
class Gamma(ml.Distribution):
    support = "positive"

    def __init__(self, mean, k):
        self.mean, self.k = mean, k
        self.mode = mean * np.maximum(k - 1, 0) / k

    def log_prob(self, y):
        k, mu = self.k, self.mean
        return k * np.log(k / mu) + (k - 1) * np.log(y) - k * y / mu - gammaln(k)

    def sample(self, rng, size=None):
        return rng.gamma(self.k, self.mean / self.k, size)


# %% [markdown]
# That is all the helper needs. Here is the KL to a normal with the same mean and standard deviation, and back. The
# normal can be negative, which the gamma calls impossible.

# %%
print(f"KL(gamma ‖ normal) = {ml.kl(Gamma(2, k=4), ml.Normal(2, 1)):.3f} nats")
print(f"KL(normal ‖ gamma) = {ml.kl(ml.Normal(2, 1), Gamma(2, k=4)):.3f} nats")

# %% [markdown] tags=["slide"]
# Take every third household of lesson 10: $x$ is income and $y$ is spending on food, in thousands of francs. Let
# $\mu = e^z$ with $z = w \log x + b$. Negate $\log q$, and keep the terms that contain $\mu$:
#
# $$\ell = k \left(\frac{y}{\mu} + \log \mu\right) + \text{terms without } \mu$$
#
# A new loss, and nobody had to invent it. As $\log \mu = \log y - \log(y / \mu)$, it compares $y$ with $\mu$ by their
# ratio, not their difference.

# %%
engel = ml.datasets.load("engel")[::3] / 1000
income = engel["income"].rename("income (1000 francs)")
food = engel["food_expenditure"].rename("food (1000 francs)")


def spending(x, w, b, log_k):
    return Gamma(np.exp(w * np.log(x) + b), np.exp(log_k))


best = ml.fit(spending, income, food, start={"w": 0, "b": 0, "log_k": 0}).params
print(", ".join(f"{name} = {value:.2f}" for name, value in best.items()))
print(f"mean NLL {ml.nll(spending(income, **best), food):.3f} nats")

# %% [markdown]
# A search of a grid agrees.

# %%
slopes, intercepts = np.linspace(0.2, 1.2, 101), np.linspace(-1, 0.5, 151)
surface = ml.loss_surface(spending, income, food, w=slopes, b=intercepts, log_k=best["log_k"])
row, column = np.unravel_index(surface.argmin(), surface.shape)
print(f"lowest point of the grid: w = {slopes[row]:.2f}, b = {intercepts[column]:.2f}")

# %% [markdown] tags=["predict"]
# All households share one shape $k$. How will the band of likely spending look?
#
# - [x] It widens as income grows.
#   The standard deviation is $\mu / \sqrt{k}$, so it grows with the mean. The family has this built in.
# - [ ] It has one width throughout, as with one σ.
#   $k$ fixes the width as a fraction of the mean, and not in francs.
# - [ ] It is narrow wherever there are many households.
#   The band is the spread of $y$, not our doubt about the curve. At each $x$ it depends only on $\mu$ and $k$.

# %% tags=["explorer"]
ml.explore(spending, income, food, w=(0.2, 1.2), b=(-1, 0.5), log_k=(1, 5))

# %% [markdown]
# **Try it.** `ml.explore` makes a slider of each range, for any model.
#
# 1. Drag `log_k` to each end. Does the lowest point of the surface move? Find the reason in $\ell$.
# 2. Press **Go to the best fit**. Then lower `b` by 0.4, and raise it by 0.4 instead. Which mistake costs more?
#
# $k$ multiplies every term that has $\mu$, so it cannot move the best $\mu$. And too low a mean costs more: $y / \mu$
# soars as $\mu$ falls, while $\log \mu$ climbs only slowly as it rises.
#
# ### Exercise: another family
#
# The **log-normal** is also positive. It says that $\log y$ is normal, with mean $\mu$ and standard deviation $\sigma$:
# $q(y) = \mathcal{N}(\log y;\, \mu, \sigma^2) / y$. Write its `log_prob`: return an array with one $\log q(y)$ for
# each entry of the array `y`. Here `mu` and `sigma` are numbers.


# %% tags=["exercise"]
def my_log_normal_log_prob(y, mu, sigma):
    # BEGIN SOLUTION
    return -np.log(2 * np.pi * sigma**2) / 2 - (np.log(y) - mu) ** 2 / (2 * sigma**2) - np.log(y)
    # END SOLUTION


ml.check("log_normal_log_prob", my_log_normal_log_prob)

# %% [markdown] tags=["hint"]
# Write the normal log-density with $\log y$ in place of $y$. Dividing by $y$ then adds one more term.

# %% [markdown] tags=["derivation"]
# ## On paper: from a loss to a distribution
#
# A baker bakes $\mu$ loaves and customers want $y$, so $r = y - \mu$. Each loaf short costs 3, and each left over costs
# 1: $\ell(r) = 3r$ for $r \gt 0$, and $\ell(r) = -r$ otherwise. Treat $y$ as continuous. Which density has this loss as
# its NLL, up to a constant? On what share of days does the best $\mu$ run short?

# %% [markdown] tags=["hint"]
# Run the recipe backwards: $q(y) = e^{-\ell(r)} / Z$, where $Z$ makes the area 1. For the share, balance the pulls.

# %% [markdown] tags=["solution"]
# Integrate each side of $r = 0$ separately:
#
# $$Z = \int_0^\infty e^{-3r}\, dr + \int_{-\infty}^0 e^{r}\, dr = \tfrac13 + 1 = \tfrac43$$
#
# So $q(y) = \tfrac34 e^{-\ell(r)}$, a lopsided Laplace, whose NLL is $\ell(r) + \log \tfrac43$. If a share $a$ of days
# run short, they pull $\mu$ up with strength 3 each, and the rest pull it down with strength 1. The pulls balance when
# $3a = 1 - a$, so $a = \tfrac14$. This is the *quantile loss*: it finds the value that $y$ stays below on three days in
# four.

# %% [markdown] tags=["slide"]
# ## One recipe, every loss
#
# | $y$ is | distribution | loss, less constants and factors |
# |---|---|---|
# | real | normal, fixed $\sigma$ | squared error, $r^2$ |
# | real, of unknown spread | normal | $\log \sigma + r^2 / (2\sigma^2)$ |
# | real, with outliers | Laplace | absolute error, $\lvert r \rvert$ |
# | real, with wild outliers | Student's t | $\log(1 + r^2 / (\nu s^2))$ |
# | real, with two humps | mixture | $-\log(\alpha q_1 + (1 - \alpha) q_2)$ |
# | positive | gamma | $y / \mu + \log \mu$ |
# | a count | Poisson | $\mu - y \log \mu$ |
# | 0 or 1 | Bernoulli | binary cross-entropy |
# | one of $K$ classes | categorical | cross-entropy |

# %% [markdown]
# ### The same losses in PyTorch and scikit-learn
#
# Below, $L$ is our mean NLL with its constants, `z` holds raw outputs (logits, or log-means for the Poisson), and
# `probs` holds probabilities. $L_y$ is the mean NLL when each mean $\mu_i$ is set to $y_i$ itself. Where $y$ has
# several outputs, our $L$ sums over them.
#
# In PyTorch, `nn` is `torch.nn` and `D` is `torch.distributions`. **The prediction comes first**, and classifiers take
# **logits**.
#
# | distribution | PyTorch | returns | watch for |
# |---|---|---|---|
# | normal, fixed $\sigma$ | `nn.MSELoss()(mu, y)` | $2L - \log 2\pi$ at $\sigma = 1$ | averages over outputs |
# | normal | `nn.GaussianNLLLoss()(mu, y, sigma**2)` | $L - \tfrac12 \log 2\pi$ | takes $\sigma^2$, not $\sigma$ |
# | Laplace | `nn.L1Loss()(mu, y)` | $L - \log 2$ at $s = 1$ | averages over outputs |
# | Student's t | `-D.StudentT(nu, mu, s).log_prob(y).mean()` | $L$ | $\nu$ comes first |
# | mixture | `-D.MixtureSameFamily(D.Categorical(shares), D.Normal(means, sigmas)).log_prob(y).mean()` | $L$ | |
# | gamma | `-D.Gamma(k, k / mu).log_prob(y).mean()` | $L$ | takes the rate $k / \mu$, not the mean |
# | Poisson | `nn.PoissonNLLLoss()(z, y)` | $L$ less the mean of $\log y!$ | takes $\log \mu$, not $\mu$ |
# | Bernoulli | `nn.BCEWithLogitsLoss()(z, y)` | $L$ | `nn.BCELoss` takes probabilities, and caps losses at 100 |
# | categorical | `nn.CrossEntropyLoss()(z, y)` | $L$ | `nn.NLLLoss` takes log-probabilities |
#
# Passing `full=True` restores the normal's constant exactly, but the Poisson's only roughly. The `nn` losses average
# over the rows, unless you pass `reduction="sum"` or `"none"`.
#
# In `sklearn.metrics`, **the observation comes first**, and classifiers take **probabilities**. It has no metric for a
# learned $\sigma$ or Student's t. The mixture's `gm` is a fitted `sklearn.mixture.GaussianMixture`.
#
# | distribution | scikit-learn | returns | watch for |
# |---|---|---|---|
# | normal, fixed $\sigma$ | `mean_squared_error(y, mu)` | $2L - \log 2\pi$ at $\sigma = 1$ | averages over outputs |
# | Laplace | `mean_absolute_error(y, mu)` | $L - \log 2$ at $s = 1$ | averages over outputs |
# | mixture | `gm.score(y[:, None])` | $-L$ | higher is better |
# | gamma | `mean_gamma_deviance(y, mu)` | $2(L - L_y)$ at $k = 1$ | takes $\mu$, not its log |
# | Poisson | `mean_poisson_deviance(y, mu)` | $2(L - L_y)$ | takes $\mu$, not its log |
# | Bernoulli | `log_loss(y, probs)` | $L$ | clips probabilities, so it is never infinite |
# | categorical | `log_loss(y, probs)` | $L$ | needs `labels=` if a class is absent from `y` |

# %% [markdown] tags=["slide"]
# ## Recap
#
# - Losses are not a menu of tricks. Say what $y$ is like, choose a distribution, and take $-\log$.
# - Tails decide how an outlier pulls: ever harder (normal), steadily (Laplace), or ever less (Student's t).
# - A new family needs little more than its `log_prob`.
# - Libraries drop constants and factors. Put them back before you compare two families.
#
# Next, the last thing that we kept simple, $f_\theta$ itself: [12 · Neural networks](12_neural_networks.ipynb).
