package units

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/table"
)

func byRow[T any](rows int, value func(row int) T) []T {
	values := make([]T, rows)
	for row := range values {
		values[row] = value(row)
	}
	return values
}

func all(rows int) []int { return byRow(rows, func(row int) int { return row }) }

// columnsOf stores whole numbers in each kind of column in turn.
func columnsOf(rows [][]int) (columns []*table.Column) {
	for i := range rows[0] {
		sparse := table.Zeros("", len(rows))
		for row := range rows {
			sparse.Sparse.Add(row, float64(rows[row][i]))
		}
		columns = append(columns, []*table.Column{
			sparse,
			table.NewNumbers("", sparse.Dense()),
			table.NewTexts("", byRow(len(rows), func(row int) string { return fmt.Sprint(rows[row][i]) })),
			table.NewBags("", byRow(len(rows), func(row int) map[string]float64 {
				return map[string]float64{fmt.Sprint(rows[row][i]): 1}
			})),
		}[i%4])
	}
	return columns
}

func TestCopiesAreToldFromCoincidences(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	uniform := func(columns, values int) func() []int {
		return func() []int { return byRow(columns, func(int) int { return random.IntN(values) }) }
	}
	survey := func() []int {
		mood := 2 * random.NormFloat64()
		return byRow(16, func(int) int { return int(max(0, math.Copysign(1, mood+random.NormFloat64()))) })
	}
	oneHot := func() []int {
		row := make([]int, 30)
		for category := range 3 {
			row[10*category+random.IntN(10)] = 1
		}
		return row
	}
	rareFlags := func() []int { return byRow(40, func(int) int { return random.IntN(25) / 24 }) }
	for name, c := range map[string]struct {
		draw         func() []int
		rows, copies int
	}{
		"one copy of measurements":  {uniform(6, 1000), 500, 1},
		"two measurements, tripled": {uniform(2, 100000), 100, 200},
		"many flags, with copies":   {uniform(40, 2), 500, 30},
		"some flags, tripled":       {uniform(20, 2), 60, 120},
		"a few flags":               {uniform(10, 2), 1000, 0},
		"more flags":                {uniform(16, 2), 1000, 0},
		"two rounded measurements":  {uniform(2, 300), 2000, 0},
		"one category":              {uniform(1, 50), 500, 0},
		"a survey":                  {survey, 500, 0},
		"one-hot categories":        {oneHot, 500, 0},
		"rare flags":                {rareFlags, 500, 0},
	} {
		for range 5 {
			rows := byRow(c.rows, func(int) []int { return c.draw() })
			// The label follows from the row, so that conflicts give no hint.
			labels := byRow(c.rows, func(row int) int32 { return int32(rows[row][0] % 2) })
			for i := range c.copies {
				rows = append(rows, rows[i])
				labels = append(labels, labels[i])
			}
			found := Copies(columnsOf(rows), labels, all(len(rows)))
			if got := len(found) - Count(found); got != c.copies {
				t.Fatalf("%s: found %d copies, want %d", name, got, c.copies)
			}
			for i := range c.copies {
				if found[i] == None || found[i] != found[c.rows+i] {
					t.Fatalf("%s: row %d and its copy are in the units %d and %d", name, i, found[i], found[c.rows+i])
				}
			}
		}
	}
}

func TestRowsWhoseLabelsConflictAreNoCopies(t *testing.T) {
	// Each of 50 towns has several figures, and many people.
	rows := byRow(500, func(row int) []int { return byRow(6, func(i int) int { return row%50 + i }) })
	labels := byRow(500, func(row int) int32 { return int32(row / 50 % 2) })
	if found := Copies(columnsOf(rows), labels, all(500)); found != nil {
		t.Errorf("got %d units", Count(found))
	}
}

func TestCopiesMayHaveBeenLabeledTwice(t *testing.T) {
	rows := byRow(200, func(row int) []int { return byRow(12, func(i int) int { return row%100 + i }) })
	labels := byRow(200, func(row int) int32 { return int32(row / 180) })
	if found := Copies(columnsOf(rows), labels, all(200)); Count(found) != 100 {
		t.Errorf("got %d units", Count(found))
	}
}

func TestEqualRowsAgreesWithComparingEveryPair(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	rows := byRow(300, func(int) []int { return byRow(9, func(int) int { return random.IntN(5) / 3 }) })
	some := all(300)[20:250]
	var want [][]int
	for _, row := range some {
		set := slices.DeleteFunc(slices.Clone(some), func(other int) bool { return !slices.Equal(rows[row], rows[other]) })
		if len(set) > 1 && set[0] == row {
			want = append(want, set)
		}
	}
	if got := equalRows(columnsOf(rows), some, 300); len(want) == 0 || !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

func TestMergeJoinsUnitsThatShareARow(t *testing.T) {
	patients := []int32{0, 0, 1, 2, None, None, None, None}
	if got := Merge(patients, []int32{None, 1, 1, 3, 3, 5, 5, None}); !slices.Equal(got, []int32{0, 0, 0, 2, 2, 8, 8, None}) {
		t.Errorf("got %v", got)
	}
	if got := Merge(patients, []int32{0, 0, None, None, None, None, None, None}); !slices.Equal(got, patients) {
		t.Errorf("copies within a unit give %v", got)
	}
}

const madeRows = 400

func numbers(name string, value func(row int) int) *table.Column {
	return table.NewNumbers(name, byRow(madeRows, func(row int) float64 { return float64(value(row)) }))
}

func texts(name, format string, value func(row int) int) *table.Column {
	return table.NewTexts(name, byRow(madeRows, func(row int) string { return fmt.Sprintf(format, value(row)) }))
}

func TestIDsOfRowsAreToldFromMeasurements(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	order := random.Perm(madeRows)
	large := func(int) int { return random.IntN(1e9) }
	scattered := func(row int) int { return 100*row + row%7 }
	blank := numbers("X", scattered)
	blank.Numbers[50] = math.NaN()
	for i, c := range []struct {
		column *table.Column
		want   Evidence
	}{
		{numbers("shuffled", func(row int) int { return 3 * order[row] }), ByValues},
		{numbers("one repeat", func(row int) int { return 3 * max(order[row], 1) }), ByValues},
		{numbers("falling", func(row int) int { return 30 * (madeRows - row) }), ByValues},
		{numbers("X", func(row int) int { return scattered(madeRows - row) }), ByValues},
		{numbers("X", func(row int) int { return scattered(max(row, 1)) }), ByValues},
		{blank, ByValues},
		{numbers("X", func(row int) int { return scattered(order[row]) }), Doubtful},
		{numbers("caseID", large), ByName},
		{texts("ticket", "t%d", large), ByValues},
		{numbers("sorted income", scattered), NoIDs},
		{numbers("income", large), NoIDs},
		{numbers("paid", large), NoIDs},
		{numbers("PT", large), NoIDs},
		{numbers("sorted age", func(row int) int { return row / 5 }), NoIDs},
		{texts("town", "t%d", func(row int) int { return row % 300 }), NoIDs},
	} {
		if got := JudgeRows(c.column, all(madeRows)); got != c.want {
			t.Errorf("%d, %s: got %v, want %v", i, c.column.Name, got, c.want)
		}
	}
}

func TestADerivedColumnMakesNoCopiesOfCoincidences(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for _, c := range []struct{ rows, values, times int }{{400, 30, 1}, {150, 70, 1}, {100, 100, 3}} {
		rows := byRow(c.rows, func(int) []int {
			weight, height := 50+random.IntN(c.values), 150+random.IntN(c.values)
			return []int{weight, height, 1e8 * weight / height / height}
		})
		rows = slices.Repeat(rows, c.times)
		columns := byRow(3, func(i int) *table.Column {
			return table.NewNumbers("", byRow(len(rows), func(row int) float64 { return float64(rows[row][i]) }))
		})
		if len(equalRows(columns, all(len(rows)), len(rows))) == 0 {
			t.Fatalf("%+v: no rows are equal", c)
		}
		if found := Copies(columns, make([]int32, len(rows)), all(len(rows))); (found != nil) != (c.times > 1) {
			t.Errorf("%+v: got %d copies", c, len(found)-Count(found))
		}
	}
}

func TestCopiesAreFoundInAPanel(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 14))
	rows := byRow(200, func(row int) []int { return []int{row / 10, row % 10, random.IntN(1e6)} })
	rows = append(rows, rows[:40]...)
	if found := Copies(columnsOf(rows), make([]int32, 240), all(240)); Count(found) != 200 {
		t.Errorf("got %d units", Count(found))
	}
}
