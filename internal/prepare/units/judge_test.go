package units

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/table"
)

// person gives each of 40 people ten rows.
func person(row int) int { return row / 10 }

func mixed(values int) func(int) int { return func(row int) int { return row % values } }

// measured makes columns in which each person has a level, from which the rows stray by some noise.
func measured(count int, noise float64) []*table.Column {
	random := rand.New(rand.NewPCG(11, 12))
	return byRow(count, func(i int) *table.Column {
		levels := byRow(40, func(int) float64 { return random.NormFloat64() })
		return table.NewNumbers(fmt.Sprint("m", i), byRow(madeRows, func(row int) float64 {
			return levels[person(row)] + noise*random.NormFloat64()
		}))
	})
}

func best(columns []*table.Column) (found Candidate) {
	for _, c := range Candidates(columns, "", all(madeRows)) {
		if c.Beats(found) {
			found = c
		}
	}
	return found
}

func TestUnitsAreToldFromFeatures(t *testing.T) {
	unrelated, similar, near := measured(8, 100), measured(8, 0.7), measured(8, 0.2)
	following := byRow(8, func(i int) *table.Column {
		return table.NewNumbers("", byRow(madeRows, func(row int) float64 {
			return float64(person(row)) + unrelated[i].Numbers[row]/30
		}))
	})
	exact := table.NewNumbers("exact", byRow(madeRows, func(row int) float64 { return float64(row) / 10 }))
	for i, c := range []struct {
		column *table.Column
		others []*table.Column
		want   Evidence
	}{
		{texts("patient_id", "P%d", mixed(7)), unrelated, ByName},
		{numbers("SubjectID", mixed(41)), unrelated, ByName},
		{numbers("mouse", mixed(12)), unrelated, ByName},
		{numbers("id", person), unrelated, ByName},
		{texts("customer", "C%d", person), unrelated, ByName},
		{numbers("order_id", mixed(101)), unrelated, ByValues},
		{numbers("Fall", person), near, ByValues},
		{texts("recording", "take %d of the day", person), near, ByValues},
		{numbers("household", person), similar, ByValues},
		{numbers(RowIndex, person), similar, ByValues},
		{numbers("Fall", person), similar, Doubtful},
		{numbers("Fall", person), near[:3], Doubtful},
		{numbers("salary", func(row int) int { return 731 * person(row) }), near, Doubtful},
		{numbers("employee_num", person), unrelated, Doubtful},
		{numbers("employee_num", mixed(13)), unrelated, NoIDs},
		{numbers("PT", mixed(30)), unrelated, NoIDs},
		{numbers("household", mixed(7)), unrelated, NoIDs},
		{numbers(RowIndex, mixed(100)), unrelated, NoIDs},
		{texts("diagnosis", "J%d", person), unrelated, NoIDs},
		{numbers("age", person), following, NoIDs},
		{numbers("rounded", person), slices.Repeat([]*table.Column{exact}, 6), NoIDs},
		{numbers("age", person), measured(8, 0), NoIDs}, // these rows are copies
		{numbers("site_id", mixed(7)), unrelated, NoIDs},
		{numbers("product_type_id", mixed(41)), unrelated, NoIDs},
		{numbers("patient", mixed(2)), unrelated, NoIDs},
		{texts("subject", "art%c", func(row int) int { return 'a' + row%8 }), unrelated, NoIDs},
		{numbers("user_id", mixed(madeRows)), unrelated, NoIDs},
	} {
		if got := best(append([]*table.Column{c.column}, c.others...)).Evidence; got != c.want {
			t.Errorf("%d, %s: got %v, want %v", i, c.column.Name, got, c.want)
		}
	}
}

func TestPeopleBeatATraitThatFewOfThemShare(t *testing.T) {
	town := texts("town", "town %d", func(row int) int { return person(row) % 34 })
	if got := best(append(measured(8, 0.2), town, numbers("Fall", person))); got.Values != 40 {
		t.Errorf("got %d units", got.Values)
	}
}

func TestJudgingAWideTableComparesNoMoreColumns(t *testing.T) {
	allocations := func(n int) float64 {
		columns := byRow(n, func(i int) *table.Column { return numbers("count", mixed(20+i%7)) })
		return testing.AllocsPerRun(1, func() { best(columns) })
	}
	if small, large := allocations(300), allocations(1200); large > 1.5*small {
		t.Errorf("300 columns take %v allocations and 1,200 take %v", small, large)
	}
}

func TestAMostlyEmptyColumnHoldsUnitsOnlyByItsName(t *testing.T) {
	for name, want := range map[string]Evidence{"cabin": NoIDs, "patient_id": ByName} {
		column := table.NewTexts(name, byRow(madeRows, func(row int) string {
			if person(row) >= 15 {
				return ""
			}
			return fmt.Sprint("C", person(row))
		}))
		if got := best(append(measured(8, 0.2), column)).Evidence; got != want || CountValues(Of(column)) != 15 {
			t.Errorf("%s has the evidence %d, and %d values", name, got, CountValues(Of(column)))
		}
	}
}
