package paper

// A Claim is a statement that a notebook judges.
type Claim struct {
	ID, Text string
	// Notebook is the number of the notebook that judges it.
	Notebook string
}

// Claims returns both papers' claims, then their open questions, each put as a statement.
func Claims() []Claim {
	return []Claim{
		{"p1/claim/single-unaffected", "Permuting the pixels leaves the single RBM's error unchanged", "02"},
		{"p1/claim/permutation-harms", "Permuting the pixels harms every partitioned level", "02"},
		{"p1/claim/final-level-wins", "The final level beats the single RBM at about equal cost", "02"},
		{"p1/claim/less-would-do", "Less computation would be enough to beat the single RBM", "02"},
		{"p1/claim/levels-win", "Every level but RBM-28 beats the single RBM", "02"},
		{"p1/claim/pcd-adds-little", "Persistent chains add little over CD-1", "10a"},
		{"p1/claim/correlation-range", "Correlation is gone by a distance of five pixels", "03"},
		{"p1/claim/permuted-flat", "The permuted curves are flat but for their last points", "03"},
		{"p1/claim/background", "Beyond a distance of 30 both pixels are always background", "03"},

		{"p2/claim/mixing/cae", "H1: a deeper CAE's chain mixes faster", "05"},
		{"p2/claim/mixing/dbn", "H1: a deeper DBN's chain mixes faster", "05"},
		{"p2/claim/samples/cae", "A deeper CAE gives samples of higher likelihood", "05"},
		{"p2/claim/samples/dbn", "A deeper DBN gives samples of higher likelihood", "05"},
		{"p2/claim/cae-mixes-faster", "The CAE mixes faster than the DBN", "05"},
		{"p2/claim/training-slows-mixing", "Mixing slows as training goes on", "05"},
		{"p2/claim/midpoints", "H3: midpoints between neighbours are more likely at depth", "06"},
		{"p2/claim/noise", "H3: noisy neighbours are more likely at depth", "06"},
		{"p2/claim/disentangling", "H2: depth disentangles the factors of variation", "10b"},
		{"p2/claim/disentangling-explains", "H2: the models that disentangle more are those that mix faster", "10b"},
		{"p2/claim/class-units", "Deeper units keep more to one class", "10b"},
		{"p2/claim/deeper-classifies", "Deeper features classify better", "07"},
		{"p2/claim/fine-tuning", "Fine-tuning classifies better than a linear SVM on the features", "07"},
		{"p2/claim/faces/mixing", "On faces, deeper chains mix faster", "08"},
		{"p2/claim/faces/samples", "On faces, deeper chains give samples of higher likelihood", "08"},
		{"p2/claim/faces/unfolding", "On faces, midpoints and noisy neighbours are more likely at depth", "08"},
		{"p2/claim/faces/deeper-classifies", "On faces, deeper features classify better", "08"},

		{"extra/claim/score", "On MNIST, the gain from partitioning rises with the locality score", "09"},
		{"extra/claim/likelihood", "The partitioned RBM is a better model by test log-likelihood", "10a"},
		{"extra/claim/locality", "Local partitions beat random ones under the same schedule", "10a"},
		{"extra/claim/schedule", "The schedule helps even with random partitions", "10a"},
		{"extra/claim/updates", "As many updates with no blocks at all give over half of the gain", "10a"},
		{"extra/claim/learned", "Learned partitions win back at least half of what permutation costs", "10a"},
		{"extra/claim/polarity", "A deeper chain flips between digits and their negatives more often", "10b"},
		{"extra/claim/tempered-polarity", "With tempering, a DBN-2 does flip between digits and their negatives", "10b"},
		{"extra/claim/stacked", "Stacked tempering changes class ten times as often a second as Gibbs sampling", "10c"},
		{"extra/claim/depth-beats-tempering", "Depth gives more effective samples than tempering in the same time", "10c"},
		{"extra/claim/depth-with-tempering", "Depth with tempering beats either alone in the same time", "10c"},
		{"extra/claim/partitioned-dbn-sooner", "A partitioned first layer gives a DBN sooner", "10c"},
		{"extra/claim/partitioned-dbn-mixes", "A DBN on a partitioned first layer mixes as well", "10c"},
		{"extra/claim/second-layer", "A second layer raises the likelihood of a well-trained RBM", "13"},
	}
}

// A Figure is a figure or table of one of the papers. A notebook regenerates it
// by showing something whose name starts with the ID.
type Figure struct {
	ID, Text string
	// Notebook is the number of the notebook that draws it.
	Notebook string
}

// Figures returns every figure and table of both papers.
func Figures() []Figure {
	return []Figure{
		{"p1-figure1", "Figure 1: the architecture of an RBM", "01"},
		{"p1-figure2", "Figure 2: levels of partitioning", "02"},
		{"p1-figure3", "Figure 3: disjoint and overlapping partitions", "02"},
		{"p1-figure4", "Figure 4: digits, original and permuted", "02"},
		{"p1-figure5", "Figure 5: variogram and mean correlation", "03"},
		{"p1-table1", "Table I: reconstruction errors", "02"},
		{"p2-figure1", "Figure 1: sequences of samples, MNIST", "05"},
		{"p2-figure2", "Figure 2: interpolation, MNIST", "06"},
		{"p2-figure3-midpoints", "Figure 3 a, b: midpoints, MNIST", "06"},
		{"p2-figure3-noise", "Figure 3 d, e: isotropic noise, MNIST", "06"},
		{"p2-figure3-classes", "Figure 3 c, f: classes visited, MNIST", "05"},
		{"p2-table1-loglik", "Table 1: log-likelihoods, MNIST", "05"},
		{"p2-table1-classification", "Table 1: classification, MNIST", "07"},
		{"p2-faces-figure1", "Figure 1: sequences of samples, faces", "08"},
		{"p2-faces-figure2", "Figure 2: interpolation, faces", "08"},
		{"p2-faces-figure3", "Figure 3: midpoints, noise and classes visited, faces", "08"},
		{"p2-faces-table1", "Table 1: faces", "08"},
	}
}
