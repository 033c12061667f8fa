package paper

// An Item is a claim, a figure or a table of one of the papers.
type Item struct{ ID, Text string }

// Claims returns both papers' claims, then their open questions, each put as a statement.
func Claims() []Item {
	return []Item{
		{"p1/claim/single-unaffected", "Permuting the pixels leaves the single RBM's error unchanged"},
		{"p1/claim/permutation-harms", "Permuting the pixels harms every partitioned level"},
		{"p1/claim/final-level-wins", "The final level beats the single RBM at about equal cost"},
		{"p1/claim/less-would-do", "Less computation would be enough to beat the single RBM"},
		{"p1/claim/levels-win", "Every level but RBM-28 beats the single RBM"},
		{"p1/claim/pcd-adds-little", "Persistent chains add little over CD-1"},
		{"p1/claim/correlation-range", "Correlation is gone by a distance of five pixels"},
		{"p1/claim/permuted-flat", "The permuted curves are flat but for their last points"},
		{"p1/claim/background", "Beyond a distance of 30 both pixels are always background"},

		{"p2/claim/mixing/cae", "H1: a deeper CAE's chain mixes faster"},
		{"p2/claim/mixing/dbn", "H1: a deeper DBN's chain mixes faster"},
		{"p2/claim/samples/cae", "A deeper CAE gives samples of higher likelihood"},
		{"p2/claim/samples/dbn", "A deeper DBN gives samples of higher likelihood"},
		{"p2/claim/cae-mixes-faster", "The CAE mixes faster than the DBN"},
		{"p2/claim/training-slows-mixing", "Mixing slows as training goes on"},
		{"p2/claim/midpoints", "H3: midpoints between neighbours are more likely at depth"},
		{"p2/claim/noise", "H3: noisy neighbours are more likely at depth"},
		{"p2/claim/disentangling", "H2: depth disentangles the factors of variation"},
		{"p2/claim/disentangling-explains", "H2: the models that disentangle more are those that mix faster"},
		{"p2/claim/class-units", "Deeper units keep more to one class"},
		{"p2/claim/deeper-classifies", "Deeper features classify better"},
		{"p2/claim/fine-tuning", "Fine-tuning classifies better than a linear SVM on the features"},
		{"p2/claim/faces/mixing", "On faces, deeper chains mix faster"},
		{"p2/claim/faces/samples", "On faces, deeper chains give samples of higher likelihood"},
		{"p2/claim/faces/unfolding", "On faces, midpoints and noisy neighbours are more likely at depth"},
		{"p2/claim/faces/deeper-classifies", "On faces, deeper features classify better"},

		{"extra/claim/score", "On MNIST, the gain from partitioning rises with the locality score"},
		{"extra/claim/likelihood", "The partitioned RBM is a better model by test log-likelihood"},
		{"extra/claim/locality", "Local partitions beat random ones under the same schedule"},
		{"extra/claim/schedule", "The schedule helps even with random partitions"},
		{"extra/claim/updates", "As many updates with no blocks at all give over half of the gain"},
		{"extra/claim/learned", "Learned partitions win back at least half of what permutation costs"},
		{"extra/claim/polarity", "A deeper chain flips between digits and their negatives more often"},
		{"extra/claim/tempered-polarity", "With tempering, a DBN-2 does flip between digits and their negatives"},
		{"extra/claim/stacked", "Stacked tempering changes class ten times as often as Gibbs sampling, for the same work"},
		{"extra/claim/depth-beats-tempering", "Depth gives more effective samples than tempering for the same work"},
		{"extra/claim/depth-with-tempering", "Depth with tempering beats either alone for the same work"},
		{"extra/claim/partitioned-dbn-sooner", "A partitioned first layer gives a DBN sooner"},
		{"extra/claim/partitioned-dbn-mixes", "A DBN on a partitioned first layer mixes as well"},
		{"extra/claim/second-layer", "A second layer raises the likelihood of a well-trained RBM"},
	}
}

// Figures returns every figure and table of both papers. A cell regenerates one by showing something whose title starts with its ID.
func Figures() []Item {
	return []Item{
		{"p1-figure1", "Figure 1: the architecture of an RBM"},
		{"p1-figure2", "Figure 2: levels of partitioning"},
		{"p1-figure3", "Figure 3: disjoint and overlapping partitions"},
		{"p1-figure4", "Figure 4: digits, original and permuted"},
		{"p1-figure5", "Figure 5: variogram and mean correlation"},
		{"p1-table1", "Table I: reconstruction errors"},
		{"p2-figure1", "Figure 1: sequences of samples, MNIST"},
		{"p2-figure2", "Figure 2: interpolation, MNIST"},
		{"p2-figure3-midpoints", "Figure 3 a, b: midpoints, MNIST"},
		{"p2-figure3-noise", "Figure 3 d, e: isotropic noise, MNIST"},
		{"p2-figure3-classes", "Figure 3 c, f: classes visited, MNIST"},
		{"p2-table1-loglik", "Table 1: log-likelihoods, MNIST"},
		{"p2-table1-classification", "Table 1: classification, MNIST"},
		{"p2-faces-figure1", "Figure 1: sequences of samples, faces"},
		{"p2-faces-figure2", "Figure 2: interpolation, faces"},
		{"p2-faces-figure3", "Figure 3: midpoints, noise and classes visited, faces"},
		{"p2-faces-table1", "Table 1: faces"},
	}
}
