package table

import (
	"fmt"
	"math"
	"reflect"
	"testing"
)

func TestStackingAndTakingKeepValuesAndPlaces(t *testing.T) {
	none := func(name string) *Column { return NewNumbers(name, []float64{math.NaN()}) }
	stacked := Stack([]*Table{
		{Path: "a", Rows: 1, Columns: []*Column{NewTexts("sparse", []string{""}), none("text"), none("bag")}},
		{Path: "b", Rows: 3, Columns: []*Column{
			{Name: "sparse", Kind: Number, Sparse: &Sparse{Rows: 3, At: []int32{0, 2}, Values: []float64{5, 6}}},
			NewTexts("text", []string{"z", "gone", "m"}), NewBags("bag", []map[string]float64{{"q": 1, "p": 2}, {"gone": 1}, {"p": 3}}),
		}},
		{Path: "c", Rows: 1, Columns: []*Column{NewNumbers("sparse", []float64{0}), NewTexts("text", []string{"a"}), none("bag")}},
	})
	got := stacked.Take([]int32{4, 3, 0, 1})
	if s := got.Columns[0].Sparse; fmt.Sprint(s, got.Place(0), got.Place(1)) != "&{4 [1 2 3] [6 NaN 5]}c row 1b row 3" {
		t.Errorf("got %v from %s and %s", s, got.Place(0), got.Place(1))
	}
	want := []*Column{NewTexts("text", []string{"a", "m", "", "z"}), NewBags("bag", []map[string]float64{nil, {"p": 3}, nil, {"p": 2, "q": 1}})}
	if !reflect.DeepEqual(got.Columns[1:], want) {
		t.Errorf("got %+v and %+v", got.Columns[1], got.Columns[2])
	}
}
