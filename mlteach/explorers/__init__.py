"""The lessons' explorers. Each call makes a new one, with its own data and figure."""

from mlteach.explorers.binary_cross_entropy import logit_scale, sigmoid_descent
from mlteach.explorers.conditional_kl import kl_at_each_input, moving_inputs
from mlteach.explorers.cross_entropy import entropy_floor, narrow_bumps
from mlteach.explorers.design_your_own_loss import outlier_pull
from mlteach.explorers.heteroscedastic_regression import collapsing_sigma, learned_band
from mlteach.explorers.joint_kl import kl_chain_rule
from mlteach.explorers.kl_divergence import kl_between_normals, kl_directions
from mlteach.explorers.maximum_likelihood import likelihood_stems, settling_surface
from mlteach.explorers.mean_squared_error import learning_rate, squared_error
from mlteach.explorers.multiclass_cross_entropy import decision_regions, softmax_triangle
from mlteach.explorers.neural_networks import network_training
from mlteach.explorers.start_here import first_look
from mlteach.explorers.variance_estimation import noise_width, noise_width_kl, variance_bias

__all__ = [
    "collapsing_sigma",
    "decision_regions",
    "entropy_floor",
    "first_look",
    "kl_at_each_input",
    "kl_between_normals",
    "kl_chain_rule",
    "kl_directions",
    "learned_band",
    "learning_rate",
    "likelihood_stems",
    "logit_scale",
    "moving_inputs",
    "narrow_bumps",
    "network_training",
    "noise_width",
    "noise_width_kl",
    "outlier_pull",
    "settling_surface",
    "sigmoid_descent",
    "softmax_triangle",
    "squared_error",
    "variance_bias",
]
