package classify

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// SVM is a linear support vector machine for each class against the rest.
type SVM struct {
	W         *matrix.Matrix // classes × features
	B         []float32      // one bias a class
	Converged bool           // whether training met its tolerance
}

// scores returns W x + b for each row: one column a class.
func (s *SVM) scores(x *matrix.Matrix) *matrix.Matrix {
	scores := matrix.MulT(x, s.W)
	kernel.AddRow(kernel.Of(*scores), s.B)
	return scores
}

// Predict returns each row's class of highest score.
func (s *SVM) Predict(x *matrix.Matrix) []int { return best(s.scores(x)) }

// SVMConfig holds the settings of [NewSVMTrainer].
type SVMConfig struct {
	C         float64 // cost of falling short of the margin; 0 means 0.03
	Tolerance float64 // the largest error left in any margin's optimality condition; 0 means 0.05
	Passes    int     // most passes over the rows; 0 means 1000
	Seed      uint64
}

func (c SVMConfig) resolve() (SVMConfig, error) {
	c.C, c.Tolerance, c.Passes = cmp.Or(c.C, 0.03), cmp.Or(c.Tolerance, 0.05), cmp.Or(c.Passes, 1000)
	switch {
	case !finite(c.C):
		return c, fmt.Errorf("classify: C is %g: give a positive cost, such as 0.03", c.C)
	case !(c.Tolerance > 0 && c.Tolerance < 1):
		return c, fmt.Errorf("classify: Tolerance is %g: give a number between 0 and 1, such as 0.05", c.Tolerance)
	case c.Passes < 0:
		return c, fmt.Errorf("classify: Passes is %d: give a positive number", c.Passes)
	}
	return c, nil
}

type svmTrainer struct {
	examples
	cfg      SVMConfig
	batches  *descent.Batches
	mean     []float32
	z        []float32      // the row in hand; its last element is the constant
	w        *matrix.Matrix // classes × len(z)
	alpha    *matrix.Matrix // rows × classes; setAside marks a skipped α of 0
	open     []int          `cache:"-"` // the rows of a step that are not set aside
	progress []float32      // indexed by the constants below
}

const setAside = -1

// Each step goes past the minimum along its α. Any factor under 2 converges (Mangasarian and Musicant 1999),
// and this one saves a fifth of the passes.
const overshoot = 1.4

const (
	worstNow    = iota // the largest violation in this pass
	worstBefore        // that of the last pass, or +Inf if this pass checks every pair
	converged          // 1 once a pass over every pair has met the tolerance
)

// NewSVMTrainer checks the data and settings and prepares the training.
//
// The trainer minimises, for each class with y = +1 on its rows and −1 elsewhere,
//
//	½‖w‖² + C Σᵢ max(0, 1 − yᵢ w·zᵢ)²
//
// by coordinate descent in the dual, where w = Σᵢ αᵢ yᵢ zᵢ with α ≥ 0 (Hsieh
// et al. 2008). Here z is a row less the mean row, joined to a constant that
// carries the bias. Pixels and sigmoid features are all positive, so without
// the centring every row points much the same way and the descent crawls.
//
// A row is read once for all the classes. Pairs of a row and a class that lie
// well beyond the margin are set aside, and checked again before the end.
func NewSVMTrainer(x *matrix.Matrix, labels []int, cfg SVMConfig) (descent.Trainer[*SVM], error) {
	cfg, err := cfg.resolve()
	if err != nil {
		return nil, err
	}
	e, err := newExamples(x, labels)
	if err != nil {
		return nil, err
	}
	const rowsAStep = 8192
	tr := &svmTrainer{
		examples: e, cfg: cfg,
		batches: descent.NewBatches(len(e.rows), rowsAStep, cfg.Passes, cfg.Seed),
		open:    make([]int, 0, rowsAStep), mean: e.mean(), z: make([]float32, x.Cols+1),
		w: matrix.New(e.classes, x.Cols+1), alpha: matrix.New(len(e.rows), e.classes),
		progress: []float32{worstBefore: float32(math.Inf(1)), converged: 0},
	}
	square := 0.0
	for _, row := range e.rows {
		square += float64(kernel.Dot(x.Row(row), x.Row(row))) / float64(len(e.rows))
	}
	// A constant that grows with the rows' spread leaves the bias nearly
	// unpenalised without swamping the features.
	spread := square - float64(kernel.Dot(tr.mean, tr.mean))
	tr.z[x.Cols] = float32(math.Sqrt(max(1, spread/16)))
	return tr, nil
}

func (tr *svmTrainer) Steps() int { return tr.batches.Steps() }

func (tr *svmTrainer) State() [][]float32 { return [][]float32{tr.w.Data, tr.alpha.Data, tr.progress} }

// Step works through part of a pass.
func (tr *svmTrainer) Step(t int) error {
	if tr.progress[converged] == 1 {
		return nil
	}
	// Most rows are set aside. In a loop of its own, the processor looks up many of them at once.
	tr.open = tr.open[:0]
	for _, i := range tr.batches.Rows(t) {
		if slices.ContainsFunc(tr.alpha.Row(i), func(a float32) bool { return a != setAside }) {
			tr.open = append(tr.open, i)
		}
	}
	for _, i := range tr.open {
		tr.visit(i)
	}
	if _, last := tr.batches.Epoch(t); last {
		tr.endPass()
	}
	return nil
}

// visit lowers the dual in each α of example i.
func (tr *svmTrainer) visit(i int) {
	ridge := float32(1 / (2 * tr.cfg.C))
	copy(tr.z, tr.x.Row(tr.rows[i]))
	kernel.Axpy(tr.z[:len(tr.mean)], -1, tr.mean)
	alpha, curvature := tr.alpha.Row(i), kernel.Dot(tr.z, tr.z)+ridge
	for class, a := range alpha {
		if a == setAside {
			continue
		}
		w, y := tr.w.Row(class), float32(-1)
		if class == tr.labels[tr.rows[i]] {
			y = 1
		}
		gradient := y*kernel.Dot(w, tr.z) - 1 + ridge*a
		if a == 0 && gradient >= 0 { // beyond the margin: nothing to do
			if gradient > tr.progress[worstBefore] {
				alpha[class] = setAside
			}
			continue
		}
		tr.progress[worstNow] = max(tr.progress[worstNow], gradient, -gradient)
		alpha[class] = max(0, a-overshoot*gradient/curvature)
		kernel.Axpy(w, (alpha[class]-a)*y, tr.z)
	}
}

// endPass decides whether to go on, check the pairs set aside, or stop.
func (tr *svmTrainer) endPass() {
	p := tr.progress
	checkedAll, worst := math.IsInf(float64(p[worstBefore]), 1), p[worstNow]
	p[worstNow] = 0
	switch {
	case float64(worst) > tr.cfg.Tolerance:
		p[worstBefore] = min(worst, 1) / 2
	case checkedAll:
		p[converged] = 1
	default:
		p[worstBefore] = float32(math.Inf(1))
		for i, a := range tr.alpha.Data {
			tr.alpha.Data[i] = max(a, 0)
		}
	}
}

// Model returns the classifier as trained so far, for rows that are not centred.
func (tr *svmTrainer) Model() *SVM {
	n := len(tr.mean)
	s := &SVM{W: matrix.New(tr.classes, n), B: make([]float32, tr.classes), Converged: tr.progress[converged] == 1}
	for class := range s.B {
		w := tr.w.Row(class)
		copy(s.W.Row(class), w)
		s.B[class] = w[n]*tr.z[n] - kernel.Dot(w[:n], tr.mean)
	}
	return s
}
