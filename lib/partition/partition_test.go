package partition_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/partition"
)

func shape(h, w int) dataset.Shape { return dataset.Shape{Height: h, Width: w} }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// The two partitions of the paper's Figure 3.
func ExampleWindows() {
	halves, _ := partition.Windows(6, 3, 3)
	overlapping, _ := partition.Windows(6, 4, 1)
	fmt.Println(halves.Blocks, halves.Together(2, 3))
	fmt.Println(overlapping.Blocks, overlapping.Together(2, 3))
	// Output:
	// [[0 1 2] [3 4 5]] false
	// [[0 1 2 3] [1 2 3 4] [2 3 4 5]] true
}

func TestIndexMaps(t *testing.T) {
	corners := must(partition.Tiles(shape(2, 4), 1, 2))
	for name, c := range map[string]struct {
		got  partition.Partition
		want [][]int
	}{
		"runs":         {must(partition.Runs(7, 3)), [][]int{{0, 1}, {2, 3}, {4, 5, 6}}},
		"flush window": {must(partition.Windows(5, 2, 2)), [][]int{{0, 1}, {2, 3}, {3, 4}}},
		"along":        {must(partition.Along([]int{3, 0, 2, 1}, 2)), [][]int{{0, 3}, {1, 2}}},
		"balanced":     {must(partition.Balanced([]int{4, 3, 2, 1, 0}, []float64{0, 1, 1, 1, 3}, 2)), [][]int{{4}, {0, 1, 2, 3}}},
		"tiles":        {corners, [][]int{{0, 1, 4, 5}, {2, 3, 6, 7}}},
		"grown":        {must(corners.Grow(shape(2, 4), 1)), [][]int{{0, 1, 2, 4, 5, 6}, {1, 2, 3, 5, 6, 7}}},
		"patches":      {must(partition.Patches(shape(3, 3), shape(2, 3), shape(1, 1))), [][]int{{0, 1, 2, 3, 4, 5}, {3, 4, 5, 6, 7, 8}}},
	} {
		if !reflect.DeepEqual(c.got.Blocks, c.want) {
			t.Errorf("%s: got %v, want %v", name, c.got.Blocks, c.want)
		}
	}
}

func TestEveryKindIsValidAndCountsItsPairs(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	upTo := func(n int) int { return 1 + rng.IntN(n) }
	for range 100 {
		s := shape(upTo(6), upTo(7))
		n := s.Height * s.Width
		k, size, patch := upTo(n), upTo(n), shape(upTo(s.Height), upTo(s.Width))
		weight := make([]float64, n)
		for i := range weight {
			weight[i] = max(rng.NormFloat64(), 0)
		}
		disjoint := []partition.Partition{
			must(partition.Runs(n, k)), must(partition.Random(n, k, rng.Uint64())),
			must(partition.Along(partition.TileOrder(s), k)), must(partition.Balanced(rng.Perm(n), weight, k)),
		}
		for kind, p := range disjoint {
			if len(p.Blocks) != k || p.Overlaps() {
				t.Fatalf("kind %d: want %d disjoint blocks, got %v", kind, k, p.Blocks)
			}
		}
		for _, p := range append(disjoint,
			must(partition.Windows(n, size, upTo(size))), must(partition.Tiles(s, patch.Height, patch.Width)),
			must(partition.Patches(s, patch, shape(upTo(patch.Height), upTo(patch.Width)))), must(disjoint[1].Grow(s, rng.IntN(3))),
		) {
			checkPairs(t, p)
		}
	}
}

func checkPairs(t *testing.T, p partition.Partition) {
	t.Helper()
	if err := p.Validate(); err != nil {
		t.Fatal(err)
	}
	yielded := map[[2]int]int{}
	for i, j := range p.Pairs {
		yielded[[2]int{i, j}]++
	}
	want := map[[2]int]int{}
	for j := range p.N {
		for i := range j {
			if p.Together(i, j) {
				want[[2]int{i, j}] = 1
			}
		}
	}
	if !reflect.DeepEqual(yielded, want) {
		t.Fatalf("%v: Pairs gave %v, want %v", p.Blocks, yielded, want)
	}
	if got := p.Surviving() * float64(p.N*(p.N-1)/2); math.Abs(got-float64(len(want))) > 1e-9 {
		t.Fatalf("%v: Surviving counts %g pairs, want %d", p.Blocks, got, len(want))
	}
	if total := len(slices.Concat(p.Blocks...)); p.Overlaps() != (total > p.N) {
		t.Fatalf("%v: Overlaps is %v", p.Blocks, p.Overlaps())
	}
}

func TestTileOrderWalksBetweenNeighboursAndMakesSquares(t *testing.T) {
	order := partition.TileOrder(shape(16, 16))
	for k, i := range order[1:] {
		if j := order[k]; math.Hypot(float64(i/16-j/16), float64(i%16-j%16)) != 1 {
			t.Fatalf("step %d jumps from pixel %d to %d", k, j, i)
		}
	}
	got := must(partition.Along(partition.TileOrder(shape(28, 20)), 16)).Blocks
	slices.SortFunc(got, slices.Compare)
	if want := must(partition.Tiles(shape(28, 20), 4, 4)).Blocks; !reflect.DeepEqual(got, want) {
		t.Errorf("16 stretches are not the 4×4 grid: %v", got)
	}
}

func TestRandomLevelsNestAndFollowTheSeed(t *testing.T) {
	fine, coarse := must(partition.Random(50, 6, 1)), must(partition.Random(50, 3, 1))
	for b, block := range coarse.Blocks {
		if joined := slices.Sorted(slices.Values(slices.Concat(fine.Blocks[2*b], fine.Blocks[2*b+1]))); !slices.Equal(joined, block) {
			t.Errorf("block %d is %v, but its halves hold %v", b, block, joined)
		}
	}
	if reflect.DeepEqual(fine, must(partition.Random(50, 6, 2))) {
		t.Error("two seeds gave one partition")
	}
}

func TestSplitAndPool(t *testing.T) {
	x := &matrix.Matrix{Rows: 2, Cols: 3, Data: []float32{1, 2, 3, 4, 5, 6}}
	p := must(partition.Windows(3, 2, 1))
	if parts := must(p.Split(x)); len(parts) != 2 || !slices.Equal(parts[1].Data, []float32{2, 3, 5, 6}) {
		t.Errorf("Split gave %v", parts)
	}
	if pooled := must(p.Pool(x)); pooled.Rows != 4 || !slices.Equal(pooled.Data, []float32{1, 2, 2, 3, 4, 5, 5, 6}) {
		t.Errorf("Pool gave %v", pooled)
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	second := func(_ any, err error) error { return err }
	validate := func(n int, blocks ...[]int) error { return partition.Partition{N: n, Blocks: blocks}.Validate() }
	uneven := must(partition.Runs(3, 2))
	for want, err := range map[string]error{
		"N is 0":                   validate(0),
		"no blocks":                validate(2),
		"block 1 is empty":         validate(1, []int{0}, nil),
		"holds feature 2;":         validate(2, []int{0, 1, 2}),
		"feature 1 twice":          validate(2, []int{0, 1, 1}),
		"feature 1 is in no block": validate(2, []int{0}),
		"3 features into 4 blocks": second(partition.Runs(3, 4)),
		"-1 features":              second(partition.Random(-1, 1, 0)),
		"window of 5":              second(partition.Windows(4, 5, 1)),
		"stride is 3":              second(partition.Windows(4, 2, 3)),
		"every feature once":       second(partition.Along([]int{0, 0}, 1)),
		"1 weights for 2":          second(partition.Balanced([]int{0, 1}, []float64{1}, 1)),
		"weighs NaN":               second(partition.Balanced([]int{0}, []float64{math.NaN()}, 1)),
		"no layout":                second(partition.Tiles(dataset.Shape{}, 1, 1)),
		"across the image":         second(partition.Tiles(shape(4, 2), 3, 3)),
		"shape is 2×2":             second(uneven.Grow(shape(2, 2), 1)),
		"margin is -1":             second(uneven.Grow(shape(1, 3), -1)),
		"the data has 4":           second(uneven.Split(matrix.New(1, 4))),
		"cannot pool":              second(uneven.Pool(matrix.New(1, 3))),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one that says %q", err, want)
		}
	}
}
