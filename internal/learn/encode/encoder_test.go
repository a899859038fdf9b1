package encode

import (
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/learner"
)

func cellsOf(x *learner.Matrix) []float64 {
	cells := make([]float64, x.Rows()*x.Features())
	for row := range x.Rows() {
		indices, values := x.Row(row)
		for i, feature := range indices {
			cells[row*x.Features()+int(feature)] = values[i]
		}
	}
	return cells
}

func TestScalingIsFittedOnTheGivenRowsAndSaved(t *testing.T) {
	numbers := func(values ...float64) *table.Column { return table.NewNumbers("x", values) }
	bags := table.NewBags("x", []map[string]float64{{"a": 2}, {"a": -4, "b": 1}, {}, {}, {"a": 8, "new": 1}})
	for _, c := range []struct {
		scale  string
		column *table.Column
		want   []float64
	}{
		{"none", numbers(1, 5, math.NaN(), 2, 9), []float64{1, 5, 2, 2, 9}},
		{"standard", numbers(1, 5, 1, 5, 9), []float64{-1, 1, -1, 1, 3}},
		{"standard", numbers(1e308, -1e308, 1e308, -1e308, 0), []float64{1, -1, 1, -1, 0}},
		{"standard", numbers(7, 7, 7, 7, 14), []float64{0, 0, 0, 0, 1}},
		{"standard", numbers(0, 0, 0, 4, 2), []float64{0, 0, 0, 1, 0.5}},
		{"minmax", numbers(-2, 0, 2, 6, 10), []float64{0, 0.25, 0.5, 1, 1}},
		{"maxabs", numbers(-4, 0, 2, 1, 8), []float64{-1, 0, 0.5, 0.25, 2}},
		{"standard", bags, []float64{0.5, 0, -1, 1, 0, 0, 0, 0, 2, 0}},
	} {
		fitted := Fit(c.column, []int32{0, 1, 2, 3}, c.scale)
		for _, encoder := range []*Encoder{fitted, fitted.Encoding().Encoder(c.column)} {
			var x learner.Matrix
			encoder.Encode(&x, []int32{0, 1, 2, 3, 4})
			if got := cellsOf(&x); slices.Contains(x.Values, 0) || !slices.EqualFunc(got, c.want, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
				t.Errorf("%s gives %v, want %v", c.scale, got, c.want)
			}
		}
	}
}

func TestRawKeepsMissingNumbersAlsoWhenSaved(t *testing.T) {
	column, rows := table.NewNumbers("x", []float64{4, math.NaN(), 0}), []int32{0, 1, 2}
	fitted := Fit(column, rows, Raw)
	for _, encoder := range []*Encoder{fitted, fitted.Encoding().Encoder(column)} {
		var x learner.Matrix
		encoder.Encode(&x, rows)
		numbers := make([]float64, len(rows))
		encoder.Numbers(numbers, rows)
		for _, got := range [][]float64{cellsOf(&x), numbers} {
			if got[0] != 4 || !math.IsNaN(got[1]) || got[2] != 0 {
				t.Errorf("got %v, want [4 NaN 0]", got)
			}
		}
	}
}

func TestJoinSetsMatricesSideBySide(t *testing.T) {
	var joined learner.Matrix
	for seed := range uint64(50) {
		r := rand.New(rand.NewPCG(seed, 0))
		rows, bounds := r.IntN(6), []int32{0}
		want := make([][]float64, rows)
		var parts []*learner.Matrix
		for range r.IntN(4) {
			first, both := r.Int32N(2), 2+r.Int32N(2)
			part := &learner.Matrix{Offsets: []int32{0}, Columns: []int32{0, first, both}}
			for row := range rows {
				for feature := range both {
					value := float64(r.IntN(3))
					want[row] = append(want[row], value)
					if value != 0 {
						part.Indices, part.Values = append(part.Indices, feature), append(part.Values, value)
					}
				}
				part.Offsets = append(part.Offsets, int32(len(part.Values)))
			}
			parts, bounds = append(parts, part), append(bounds, bounds[len(bounds)-1]+first, bounds[len(bounds)-1]+both)
		}
		if err := Join(&joined, rows, parts); err != nil || !slices.Equal(joined.Columns, bounds) || !slices.Equal(cellsOf(&joined), slices.Concat(want...)) {
			t.Fatalf("seed %d: got %+v, %v, want %v", seed, joined, err, want)
		}
	}
}

func TestJoiningEncodersEqualsJoiningTheirMatrices(t *testing.T) {
	bags := table.NewBags("b", []map[string]float64{{"a": 2}, {"a": -4, "b": 1}, {}, {"c": 1}})
	columns := []*table.Column{
		table.NewNumbers("full", []float64{1, 2, 3, 5}), bags, table.NewNumbers("gaps", []float64{0, 7, 0, math.NaN()}),
	}
	rows := []int32{0, 1, 3}
	var (
		encoders  []*Encoder
		parts     []*learner.Matrix
		got, want learner.Matrix
	)
	for i, column := range columns {
		encoders = append(encoders, Fit(column, rows, None))
		parts = append(parts, new(learner.Matrix))
		encoders[i].Encode(parts[i], rows)
	}
	if err := errors.Join(JoinEncoded(&got, rows, encoders), Join(&want, len(rows), parts)); err != nil {
		t.Fatal(err)
	}
	cells := []float64{1, 2, 0, 0, 0, 2, -4, 1, 0, 7, 5, 0, 0, 1, 3.5}
	if !reflect.DeepEqual(got, want) || !slices.Equal(cellsOf(&got), cells) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAMissingCategoryIsFlaggedButNotAnUnseenOne(t *testing.T) {
	column := &table.Column{Kind: table.Text, Keys: []string{"a", "new"}, Codes: []int32{0, 1}, Offsets: []int32{0, 1, 1, 2}}
	if HasGaps(column, []int32{0, 2}) || !HasGaps(column, []int32{0, 1}) {
		t.Error("only the second row is a gap")
	}
	fitted := Fit(column, []int32{0, 1}, Standard)
	fitted.FlagMissing()
	for _, encoder := range []*Encoder{fitted, fitted.Encoding().Encoder(column)} {
		var x learner.Matrix
		encoder.Encode(&x, []int32{0, 1, 2})
		if got, want := cellsOf(&x), []float64{1, 0, 0, 1, 0, 0}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
