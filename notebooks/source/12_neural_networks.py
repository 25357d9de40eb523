# %% [markdown] tags=["slide"]
# # 12 · Neural networks
#
# **What changes when the line becomes a network?** By the end you can:
#
# - write a small network in NumPy, and derive its gradient by back-propagation;
# - train it for real numbers, labels or counts by changing one line;
# - use the held-out NLL to choose a model, and to know when to stop;
# - fit a network to two columns of your own data.

# %% [markdown]
# About 35 minutes. You need held-out loss from [lesson 05](05_cross_entropy.ipynb), gradient descent from
# [lesson 06](06_binary_cross_entropy.ipynb), and the Poisson from [lesson 11](11_design_your_own_loss.ipynb).

# %%
import numpy as np
import pandas as pd

import mlteach as ml

# %% [markdown] tags=["slide"]
# ## A line cannot turn round
#
# Like lesson 02's house, an office uses more power when cold or hot than when mild. No line falls and then rises.

# %% [markdown] tags=["step"]
# But two switches explain it: the heating goes off, and later the cooling comes on. The function $\tanh$ is a smooth
# switch, rising from $-1$ to $1$ as its input passes 0. Let $x$ be the temperature, from $-2$ (cold) to $2$ (hot), and
# $z$ the power used above the usual:
#
# $$z = \underbrace{-2 \tanh(3x + 3)}_{\text{heating, off near } x = -1}
#   + \underbrace{1.5 \tanh(3x - 3)}_{\text{cooling, on near } x = 1} + 1.5$$

# %% [markdown] tags=["slide"]
# That is a **neural network**. Each switch is a *hidden unit*. With $m$ units, numbered by $j$:
#
# $$h_j = \tanh(w_j x + b_j) \qquad\qquad z = f_\theta(x) = \sum_{j=1}^m v_j h_j + c$$
#
# $w_j$ and $b_j$ set how sharply and where unit $j$ switches, $v_j$ sets how much it matters, and $c$ lifts the whole
# curve. Together they are $\theta$. With enough switches, $z$ can follow any smooth shape closely.

# %% [markdown]
# We keep $\theta$ in one flat array: all the $w_j$, then the $b_j$, then the $v_j$, and last $c$.


# %% tags=["step"]
def network(x, theta):
    w, b, v = theta[:-1].reshape(3, -1)
    h = np.tanh(np.outer(x, w) + b)  # a row for each x, a column for each unit
    return h @ v + theta[-1]


# %%
true_theta = np.array([3, 3, 3, -3, -2, 1.5, 1.5])
cold, mild, hot = network(np.array([-2, 0, 2]), true_theta)
print(f"z = {cold:.1f} when cold, {mild:.1f} when mild, {hot:.1f} when hot")

# %% [markdown]
# ### Exercise: another kind of unit
#
# Large networks often replace $\tanh(a)$ by $\max(a, 0)$, which is called a ReLU. Write the network with ReLU units.
# `x` has shape `(n,)`; `w`, `b` and `v` have shape `(m,)`; `c` is a number. Return the `n` outputs.


# %% tags=["exercise"]
def my_relu_network(x, w, b, v, c):
    # BEGIN SOLUTION
    return np.maximum(np.outer(x, w) + b, 0) @ v + c
    # END SOLUTION


ml.check("relu_network", my_relu_network)

# %% [markdown] tags=["hint"]
# `np.maximum(a, 0)` works entry by entry, where `np.max` would reduce the array. Apply it to the hidden units only.

# %% [markdown] tags=["slide"]
# ## The recipe does not change
#
# **1. Choose a distribution over $y$.** Normal for power used, Bernoulli for whether the system fails, Poisson for the
# number of complaints.
#
# **2. Let the model compute its parameters from $x$.** Only the last line differs:


# %% tags=["same"]
def normal_model(x, theta):
    return ml.Normal(network(x, theta), 1)


def bernoulli_model(x, theta):
    return ml.Bernoulli(logits=network(x, theta))


def poisson_model(x, theta):
    return ml.Poisson(np.exp(network(x, theta)))


# %% [markdown] tags=["slide"]
# **3. Minimise the NLL.** Write $\ell_i = -\log p_\theta(y_i \mid x_i)$ for the loss of one pair. We never needed
# $f_\theta$ to be straight to derive a loss, so every loss stands as it is:
#
# $$L(\theta) = \frac1n \sum_{i=1}^n \ell_i$$

# %% [markdown] tags=["step"]
# **4. Predict.** Report $p_\theta(y \mid x)$, or its mode.

# %% [markdown] tags=["step"]
# We simulate the office, so that we know the truth: $x$ is uniform from $-2$ to $2$, and $y$ comes from each model with
# the two switches that we began with. We train on 30 days, and hold out 400.


# %%
def simulate(model):
    rng = np.random.default_rng(7)
    x = rng.uniform(-2, 2, size=430)
    y = model(x, true_theta).sample(rng)
    return (x[:30], y[:30]), (x[30:], y[30:])


models = [normal_model, bernoulli_model, poisson_model]
training, held_out = {}, {}
for model in models:
    training[model], held_out[model] = simulate(model)

# %% [markdown] tags=["slide"]
# ## Back-propagation
#
# Only one thing is new: to walk downhill, we need the gradient of $L$ through the network. Follow one pair forwards,
# and write $a_j$ for the input of unit $j$:
#
# $$x \;\to\; a_j = w_j x + b_j \;\to\; h_j = \tanh a_j \;\to\; z = \sum_j v_j h_j + c \;\to\; \ell$$
#
# Now go backwards. The chain rule says that each arrow multiplies the derivative by one factor.

# %% [markdown] tags=["slide"]
# **From $\ell$ back to $z$.** Call this derivative $u = \partial \ell / \partial z$. We have met all three:
#
# | | loss $\ell$, less constants | $u$ |
# |---|---|---|
# | normal, $\sigma = 1$ | $(y - z)^2 / 2$ | $z - y$ |
# | Bernoulli | $\log(1 + e^z) - yz$ | $\mathrm{sigmoid}(z) - y$ |
# | Poisson | $e^z - yz$ | $e^z - y$ |

# %% [markdown] tags=["step"]
# Each is **the predicted mean minus $y$**, since a label's mean is its probability of being 1. This is the only step in
# which the distribution appears.

# %% [markdown] tags=["slide"]
# **From $z$ back to what it is made of.** In $z = \sum_j v_j h_j + c$, the derivative is 1 for $c$, $h_j$ for $v_j$,
# and $v_j$ for $h_j$. Multiply each by $u$:
#
# $$\frac{\partial \ell}{\partial c} = u \qquad\qquad \frac{\partial \ell}{\partial v_j} = u\, h_j
#   \qquad\qquad \frac{\partial \ell}{\partial h_j} = u\, v_j$$

# %% [markdown] tags=["step"]
# **Through the switch.** The derivative of $\tanh a$ is $1 - \tanh^2 a$, and $\tanh a_j$ is $h_j$. That gives a
# derivative that we need twice, so call it $g_j$:
#
# $$g_j = \frac{\partial \ell}{\partial a_j} = u\, v_j\, (1 - h_j^2)$$

# %% [markdown] tags=["slide"]
# **From $a_j$ back to its parameters.** In $a_j = w_j x + b_j$, the derivative is $x$ for $w_j$ and 1 for $b_j$:
#
# $$\frac{\partial \ell}{\partial w_j} = g_j\, x \qquad\qquad \frac{\partial \ell}{\partial b_j} = g_j$$
#
# $L$ is a mean over the pairs, so its gradient is the mean of these.


# %% tags=["step"]
def gradient(model, theta, x, y):
    w, b, v = theta[:-1].reshape(3, -1)
    h = np.tanh(np.outer(x, w) + b)
    u = model(x, theta).mean - y
    g = np.outer(u, v) * (1 - h**2)
    sums = [x @ g, g.sum(axis=0), u @ h, [u.sum()]]  # w, b, v, c
    return np.concatenate(sums) / len(y)


# %% [markdown]
# Each step reused the one before, so all $3m + 1$ derivatives cost about as much as running the network again. That
# reuse is all there is to **back-propagation**. A deeper network repeats the same steps for each layer.
#
# A wrong gradient raises no error, and often still lowers the loss. So check it: nudge each parameter up and down, and
# measure the slope of the loss itself.


# %%
def loss(model, theta, x, y):
    return ml.nll(model(x, theta), y)


theta = np.random.default_rng(0).normal(size=3 * 4 + 1)
for model in models:
    x, y = training[model]
    nudges = 1e-5 * np.eye(len(theta))
    slopes = [(loss(model, theta + nudge, x, y) - loss(model, theta - nudge, x, y)) / 2e-5 for nudge in nudges]
    np.testing.assert_allclose(gradient(model, theta, x, y), slopes, atol=1e-7)
    print(f"{model.__name__}: all {len(slopes)} derivatives agree")

# %% [markdown]
# ### Exercise: back through a ReLU
#
# Return the gradient of $L$ with respect to `w`, shaped `(m,)`, for the ReLU network of the first exercise. `u` has
# shape `(n,)` and holds each pair's $u$.


# %% tags=["exercise"]
def my_relu_gradient(x, u, w, b, v):
    # BEGIN SOLUTION
    g = np.outer(u, v) * (np.outer(x, w) + b > 0)
    return x @ g / len(x)
    # END SOLUTION


ml.check("relu_gradient", my_relu_gradient)

# %% [markdown] tags=["hint"]
# Only the step through the switch changes. The slope of $\max(a, 0)$ is 1 where $a \gt 0$, and 0 elsewhere.

# %% [markdown]
# ### Exercise: a fourth loss
#
# "Mean minus $y$" is not a law. Lesson 11's gamma loss is $\ell = k\,(y / \mu + \log \mu)$, with $\mu = e^z$. Return
# its $u$ for each pair. `y` and `z` are arrays of one length, and `k` is a number.


# %% tags=["exercise"]
def my_gamma_loss_slope(y, z, k):
    # BEGIN SOLUTION
    return k * (1 - y * np.exp(-z))
    # END SOLUTION


ml.check("gamma_loss_slope", my_gamma_loss_slope)

# %% [markdown] tags=["hint"]
# Put in $\mu = e^z$ first, to get $\ell = k\,(y e^{-z} + z)$. Then differentiate with respect to $z$.

# %% [markdown] tags=["slide"]
# ## Training
#
# Start from random switches, then repeat $\theta \leftarrow \theta - \eta\, \nabla L(\theta)$. Keep every 200th
# $\theta$, so that we can look back.


# %% tags=["same"]
def train(model, x, y, units=20, eta=0.02):
    switches = np.random.default_rng(0).normal(0, 3, size=2 * units)
    theta = np.concatenate([switches, np.zeros(units + 1)])
    history = {}
    for t in range(10_001):
        if t % 200 == 0:
            history[t] = theta
        theta = theta - eta * gradient(model, theta, x, y)
    return history


# %%
histories = {model: train(model, *training[model]) for model in models}
for model, history in histories.items():
    before, after = (loss(model, history[t], *training[model]) for t in (0, 10_000))
    print(f"{model.__name__:15} training NLL {before:.2f} at the start, {after:.2f} at the end")

# %% [markdown] tags=["derivation"]
# ## On paper: why start at random?
#
# Lines could start from zero. Suppose that the network starts with every parameter at zero. Which of them does gradient
# descent ever move, and what curve does it end with? Why is it harmless that `train` starts the $v_j$ at zero?

# %% [markdown] tags=["hint"]
# Work out $h_j$, and then $g_j$, at the start. Put them into the four derivatives.

# %% [markdown] tags=["solution"]
# With $w_j = b_j = 0$, every $h_j = \tanh 0 = 0$, so $\partial \ell / \partial v_j = u h_j = 0$. With $v_j = 0$,
# every $g_j = u v_j (1 - h_j^2) = 0$, so the derivatives for $w_j$ and $b_j$ are zero too. Only $c$ moves, and
# that changes neither $h_j$ nor $v_j$, so the same holds at every step. The network ends as the best *constant*.
#
# With random switches the $h_j$ are not zero, and differ from unit to unit. So the $v_j$ move at the first step, each
# in its own way, and after that so can everything else.

# %% [markdown] tags=["predict"]
# A network of 20 units trains on 30 noisy points, and its training NLL falls at every step. What does its KL from the
# truth do?
#
# - [ ] It falls at every step too, since minimising the NLL minimises the KL.
#   That holds for the NLL averaged over the truth. An average over 30 points can be lowered by fitting their noise.
# - [ ] It falls, and then stays at its lowest value.
#   Nothing tells the network to stop when it has found the truth. It sees only the 30 points.
# - [x] It falls, and then rises again.
#   The broad shape is learned first, because all the points agree on it. What is left to learn is mostly noise.

# %% tags=["explorer"]
model = normal_model  # or bernoulli_model, or poisson_model
ml.explorers.network_training(
    model, histories[model], training[model], held_out[model], truth=lambda x: model(x, true_theta)
)

# %% [markdown]
# **Try it.** The slider replays the training that you have just run. Large black dots are the training days, and
# small green ones are held out. The star marks the lowest held-out NLL.
#
# 1. Drag $t$ from 0 to the end. Which bends appear first? Which of the late ones does the truth have?
# 2. Press **Go to the lowest held-out NLL**. Is the KL near its lowest too? With real data, which of the two could you
#    compute?
# 3. Change the cell's first line to `bernoulli_model` and run it again. Where does the network end up too sure,
#    and what are the training labels there?
#
# The held-out curve has nearly the shape of the KL curve, because it estimates that KL plus a constant,
# $H(Y \mid X)$. Keeping the $\theta$ at its lowest point is called **early stopping**.

# %% [markdown] tags=["predict"]
# Now compare a line, and networks of 1, 2 and 20 units, each trained to the last step. Which has the lowest held-out
# NLL?
#
# - [ ] 20 units, because that network can do all that the others can.
#   It can, and so it wins on the training points. It spends its spare units on their noise.
# - [x] 2 units.
#   Two switches are enough for this truth, and leave little freedom to fit noise.
# - [ ] The line, because the simplest model overfits least.
#   It hardly overfits, but it cannot turn round, and that costs far more.

# %%
x, y = training[normal_model]
slope, intercept = np.polyfit(x, y, deg=1)
history = histories[normal_model]
stop = min(history, key=lambda t: loss(normal_model, history[t], *held_out[normal_model]))
candidates = {
    "line": (lambda x, theta: ml.Normal(theta[0] * x + theta[1], 1), [slope, intercept]),
    "1 unit": (normal_model, train(normal_model, x, y, units=1)[10_000]),
    "2 units": (normal_model, train(normal_model, x, y, units=2)[10_000]),
    "20 units": (normal_model, history[10_000]),
    f"20 units, t = {stop}": (normal_model, history[stop]),
    "the truth": (normal_model, true_theta),
}

# %% [markdown] tags=["slide"]
# ## Held-out NLL chooses the model

# %% tags=["same"]
for name, candidate in candidates.items():
    old = loss(*candidate, *training[normal_model])
    new = loss(*candidate, *held_out[normal_model])
    print(f"{name:18}  training {old:.2f}   held-out {new:.2f}")

# %% [markdown] tags=["step"]
# By training NLL, 20 units beat the truth itself. Held-out NLL is not fooled.

# %% [markdown]
# Stopped early, the large network is as good as the one of the right size, which with real data we would not know. One
# caution: we chose that step *by* its held-out NLL, which flatters it a little. To report a final score, keep back a
# third set of rows that took no part in any choice.

# %% [markdown] tags=["slide"]
# ## Your own two columns
#
# Real columns need three things first:
#
# - **Drop** the rows with a missing value, and hold out a random part of the rest.
# - **Standardise** $x$ and $y$: subtract the mean and divide by the standard deviation. In raw units most switches
#   would be stuck at $\pm 1$, where $1 - h_j^2 = 0$ and no gradient gets through.
# - **Estimate $\sigma$** from the training residuals, as in lesson 09, and convert back to the original units.


# %%
def split(table, x_name, y_name):
    entries = table[[x_name, y_name]].astype(object)
    numbers = entries.apply(pd.to_numeric, errors="coerce").astype(float)
    text = entries.to_numpy()[entries.notna() & numbers.isna()]
    if len(text):
        print(f"Not numbers, so counted as missing: {len(text)} entries, such as {list(pd.unique(text)[:5])}")
    rows = numbers.dropna().to_numpy()
    shuffled = np.random.default_rng(0).permutation(rows)
    seen, unseen = np.split(shuffled, [len(rows) * 2 // 3])
    if len(rows) < 10 or not np.isfinite(rows).all() or not np.ptp(seen, axis=0).all():
        raise ValueError("Choose two columns of finite numbers that vary, with at least 10 complete rows.")
    print(f"{len(seen)} training rows, {len(unseen)} held out, {len(table) - len(rows)} incomplete and dropped")
    return seen.T, unseen.T


# %%
def learn(x, y):
    def mean(new_x, theta):
        return y.mean() + y.std() * network((new_x - x.mean()) / x.std(), theta)

    def model(new_x, theta):
        sigma = np.sqrt(np.mean((y - mean(x, theta)) ** 2))
        return ml.Normal(mean(new_x, theta), sigma)

    return model, train(normal_model, (x - x.mean()) / x.std(), (y - y.mean()) / y.std())


# %% [markdown]
# Here are two penguin columns, gaps and all. For your own, set `table = pd.read_csv("yours.csv")`, and choose two
# names from `list(table)`. If the file writes 1200 as `1,200`, give `read_csv` the argument `thousands=","`.

# %%
table = ml.datasets.load("penguins")
names = "flipper_length_mm", "bill_depth_mm"  # x, then y
seen, unseen = split(table, *names)
own_model, own_history = learn(*seen)

# %% tags=["explorer"]
ml.explorers.network_training(own_model, own_history, seen, unseen, names=names)

# %% [markdown]
# **Try it.** There is no KL now, because nobody knows the truth.
#
# 1. Where does the curve drop? Lesson 11 found two sizes of flipper: is the drop between them? Does this network
#    overfit as badly as the office's did?
# 2. Change the table to `"engel"`, and the names to `"income"` and `"food_expenditure"`. Where is the band too wide,
#    and where too narrow? [Lesson 10](10_heteroscedastic_regression.ipynb) has the cure.
# 3. Use your own table. If it has many thousands of rows, shorten the wait with `table = table.sample(1000)`.
#
# With far more rows than the office had, the penguins' network hardly overfits. Its held-out NLL is even the lower of
# the two, by the luck of the split.

# %% [markdown] tags=["slide"]
# ## Recap
#
# - A network is a more flexible $f_\theta(x)$. The recipe and the losses are unchanged.
# - Back-propagation is the chain rule, run from the loss backwards. The distribution enters only through $u$.
# - Training NLL rewards fitting noise. Held-out NLL follows the KL, so choose and stop by it.
#
# That completes the course's one claim: **a loss function is a negative log-likelihood, and minimising it is minimising
# a KL divergence from the truth.** The map of the lessons is in [00 · Start here](00_start_here.ipynb).
