import torch

from limner.engine.decoding.vocabulary import Vocabulary
from limner.engine.models.ged import Encoder, GedConfig


def test_the_posterior_is_the_product_of_the_prior_and_each_labels_gaussian():
    torch.manual_seed(0)
    encoder = Encoder(GedConfig(latent=1), Vocabulary(["<none>", "call:a", "type:B", "keyword:c", "keyword:d"]))
    sigmas = torch.tensor([0.5, 1.0, 2.0])
    encoder.log_sigma.data = sigmas.log()
    evidence = encoder(torch.tensor([[1, 0, 2, 3, 4]]))

    grid = torch.linspace(-6, 6, 4001)
    log_density = torch.distributions.Normal(0, 1).log_prob(grid)
    for label, kind in [(1, 0), (2, 1), (3, 2), (4, 2)]:
        feature = torch.tanh(encoder.second[kind](encoder.first.weight[label]))
        log_density = log_density + torch.distributions.Normal(grid, sigmas[kind]).log_prob(feature)
    density = log_density.softmax(0)
    mean = density @ grid
    torch.testing.assert_close(evidence.mean[0, 0], mean, atol=1e-4, rtol=0)
    torch.testing.assert_close(evidence.variance[0, 0], density @ (grid - mean) ** 2, atol=1e-4, rtol=0)
