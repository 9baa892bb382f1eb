import numpy as np
import pytest
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import KMeans, affinity_propagation
from sklearn.manifold import spectral_embedding

from kpe_spark.methods.exemplar import clustering
from kpe_spark.methods.exemplar.affinity_propagation import propagate
from kpe_spark.methods.exemplar.k_means import k_means, lloyd

SEEDS = range(5)


def random_affinity(seed, size=30):
    return squareform(np.exp(-pdist(np.random.default_rng(seed).normal(size=(size, 3)))))


def stars():
    """Points 0, 4 and 8 each have three others close by, and little joins the three groups."""
    affinity = np.full((12, 12), 0.001)
    for hub in (0, 4, 8):
        affinity[hub : hub + 4, hub : hub + 4] = 0.6
        affinity[hub, hub : hub + 4] = affinity[hub : hub + 4, hub] = 1
    return affinity * (1 - np.eye(12))


def test_each_algorithm_finds_plain_clusters():
    assert clustering.hierarchical(stars(), 3).exemplars.tolist() == [0, 4, 8]
    assert (clustering.spectral(stars(), 3, 0).exemplars // 4).tolist() == [0, 1, 2]
    exemplars, _, converged = clustering.affinity_propagation(stars(), "median", 0)
    assert (exemplars.tolist(), converged) == ([0, 4, 8], True)


@pytest.mark.parametrize("seed", SEEDS)
def test_hierarchical_exemplars_are_the_medoids_of_scipys_clusters(seed):
    affinity = random_affinity(seed)
    label = cut_tree(linkage(1 - squareform(affinity), "average"), 12).ravel()
    members = (np.flatnonzero(label == cluster) for cluster in range(12))
    medoids = [found[affinity[np.ix_(found, found)].sum(axis=1).argmax()] for found in members]
    assert clustering.hierarchical(affinity, 12).exemplars.tolist() == sorted(medoids)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_embedding_equals_scikit_learns(seed):
    affinity = random_affinity(seed)
    theirs = spectral_embedding(affinity, n_components=8, drop_first=False, random_state=0)
    theirs /= np.linalg.norm(theirs, axis=1, keepdims=True)
    ours = clustering.spectral_embedding(affinity, 8)
    assert ours @ ours.T == pytest.approx(theirs @ theirs.T, abs=1e-6)


@pytest.mark.parametrize("seed", SEEDS)
def test_k_means_equals_scikit_learns(seed):
    points = np.random.default_rng(seed).normal(size=(60, 5))
    theirs = KMeans(9, init=points[:9], tol=0).fit(points)
    label, distance = lloyd(points @ points.T, np.arange(9))
    assert label.tolist() == theirs.labels_.tolist() and distance.sum() == pytest.approx(theirs.inertia_)


@pytest.mark.parametrize("seed", SEEDS)
def test_k_means_never_seeds_two_equal_points(seed):
    label, distance = k_means(np.repeat(np.eye(3), 4, axis=0), 7, seed)
    assert len(set(label)) == 3 and not distance.any()


@pytest.mark.parametrize("preference", ["mean", "median", "min"])
@pytest.mark.parametrize("seed", SEEDS)
def test_affinity_propagation_equals_scikit_learns(seed, preference):
    affinity = random_affinity(seed)
    value = getattr(np, preference)(squareform(affinity))
    exemplars, _, converged = clustering.affinity_propagation(affinity, preference, 0)
    theirs, label = affinity_propagation(affinity, preference=value, damping=0.9, convergence_iter=100, max_iter=1000)
    # The same clusters; in one of two points, either may be the exemplar.
    assert converged and sorted(label[exemplars]) == sorted(label[theirs])


def test_propagation_says_when_it_has_not_settled():
    assert propagate(stars(), iterations=20)[1] is False


def test_there_are_no_fewer_clusters_than_components():
    affinity = stars() * (stars() > 0.5)
    assert [clustering.at_least_components(affinity, wanted) for wanted in (1, 6, 12)] == [3, 6, 12]
    assert clustering.at_least_components(stars(), 1) == 1


def test_spectral_takes_affinities_near_the_least_float():
    affinity = stars() * (stars() > 0.5)
    affinity[8:, 8:] *= 1e-320
    assert (clustering.spectral(affinity, 3, 0).exemplars // 4).tolist() == [0, 1, 2]
