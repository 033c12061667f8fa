package load

import "fmt"

// Units suggests "binary" or "gaussian" visible units for the training split,
// and gives the reason as a phrase.
//
// A value in [0, 1] with mean m has at most the variance m(1 − m), which it
// reaches by being always 0 or 1. A binary unit adds the rest as sampling
// noise, so it suits data whose share Σ var(xᵢ) / Σ mᵢ(1 − mᵢ) is high.
func (d *Data) Units() (kind, why string) {
	x := d.Train.X
	sum, squares := make([]float64, x.Cols), make([]float64, x.Cols)
	for i := range x.Rows {
		for j, v := range x.Row(i) {
			sum[j] += float64(v)
			squares[j] += float64(v) * float64(v)
		}
	}
	var variance, most float64
	for j := range sum {
		m := sum[j] / float64(x.Rows)
		variance += squares[j]/float64(x.Rows) - m*m
		most += m * (1 - m)
	}
	share := 1.0
	if most > 0 {
		share = max(variance, 0) / most
	}
	const enough = 0.4 // a rule of thumb that parts digits and silhouettes from photographs
	kind = "gaussian"
	if share >= enough {
		kind = "binary"
	}
	return kind, fmt.Sprintf("the values have %.0f%% of the variance that values of only 0 and 1 would have, and binary units suit %.0f%% or more", 100*share, 100*enough)
}
