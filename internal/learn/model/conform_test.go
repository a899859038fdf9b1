package model

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/learn/encode"
	"github.com/tandem-fs/tandem/internal/numeric"
)

// A draw makes a column called x of so many rows.
type draw func(r *rand.Rand, rows int) *table.Column

func numbers(value func(r *rand.Rand, row int) float64) draw {
	return func(r *rand.Rand, rows int) *table.Column {
		values := make([]float64, rows)
		for row := range values {
			values[row] = value(r, row)
		}
		return table.NewNumbers("x", values)
	}
}

func texts(value func(r *rand.Rand) string) draw {
	return func(r *rand.Rand, rows int) *table.Column {
		values := make([]string, rows)
		for row := range values {
			values[row] = value(r)
		}
		return table.NewTexts("x", values)
	}
}

func oneOf(words ...string) draw {
	return texts(func(r *rand.Rand) string { return words[r.IntN(len(words))] })
}

// words draws bags from a vocabulary with a long tail.
func words(start string) draw {
	return func(r *rand.Rand, rows int) *table.Column {
		zipf := rand.NewZipf(r, 1.2, 1, 50000)
		bags := make([]map[string]float64, rows)
		for row := range bags {
			bags[row] = map[string]float64{}
			for range 10 {
				bags[row][fmt.Sprint(start, zipf.Uint64())]++
			}
		}
		return table.NewBags("x", bags)
	}
}

// mostly is a value in all but one of so many rows, which are normal.
func mostly(value float64, of int) draw {
	return numbers(func(r *rand.Rand, _ int) float64 {
		if r.IntN(of) > 0 {
			return value
		}
		return r.NormFloat64()
	})
}

func normal(mean, deviation float64) draw {
	return numbers(func(r *rand.Rand, _ int) float64 { return mean + deviation*r.NormFloat64() })
}

func logNormal(median, spread float64) draw {
	return numbers(func(r *rand.Rand, _ int) float64 { return median * math.Exp(spread*r.NormFloat64()) })
}

func uniform(high float64) draw {
	return numbers(func(r *rand.Rand, _ int) float64 { return high * r.Float64() })
}

func trainedOn(column *table.Column) *Saved {
	rows := numeric.Sequence(nil, column.Rows())
	trained := Column{encode.Fit(column, rows, encode.Standard).Encoding(), NewProfile(column, rows)}
	return &Saved{Views: []View{{Columns: []Column{trained}}}}
}

func newRows(column *table.Column) NewRows {
	return NewRows{Table: &table.Table{Path: "new.csv", Rows: column.Rows(), Columns: []*table.Column{column}}}
}

func TestHonestRowsAreNeverRefused(t *testing.T) {
	cities := oneOf("Köln", "Oslo", "Rome")
	twoScales := numbers(func(r *rand.Rand, _ int) float64 { return (1 + r.Float64()) * []float64{1, 1e5}[r.IntN(2)] })
	dates := func(year int) draw {
		return texts(func(r *rand.Rand) string { return fmt.Sprintf("%d-01-0%d", year, 1+r.IntN(9)) })
	}
	for name, draws := range map[string][]draw{ // of the training rows, and of the new ones if they differ
		"centred":        {normal(0, 1)},
		"narrow":         {normal(95, 2)},
		"uniform":        {uniform(1)},
		"heavy tails":    {logNormal(1, 4)},
		"Cauchy":         {numbers(func(r *rand.Rand, _ int) float64 { return r.NormFloat64() / r.NormFloat64() })},
		"two scales":     {twoScales},
		"sparse":         {mostly(0, 30)},
		"mostly missing": {mostly(math.NaN(), 10)},
		"a trend": {
			numbers(func(_ *rand.Rand, row int) float64 { return float64(100 + row) }),
			numbers(func(_ *rand.Rand, row int) float64 { return float64(600 + row) }),
		},
		"categories":       {cities},
		"one category":     {cities, oneOf("Oslo")},
		"a new category":   {cities, oneOf(strings.Fields(strings.Repeat("Köln Oslo Rome ", 3) + "Bern")...)},
		"nearly unique":    {texts(func(r *rand.Rand) string { return fmt.Sprint("n", r.IntN(3000)) })},
		"many categories":  {texts(func(r *rand.Rand) string { return fmt.Sprint("n", r.IntN(60)) })},
		"later dates":      {dates(2023), dates(2024)},
		"words":            {words("w")},
		"a rare, odd word": {oneOf("", "", "", "", "", "", "", "", "yes")},
	} {
		for seed := range uint64(30) {
			r := rand.New(rand.NewPCG(seed, 1))
			for _, trainRows := range []int{40, 400} {
				saved := trainedOn(draws[0](r, trainRows))
				for _, rows := range []int{1, 2, 5, 20, 500} {
					if _, err := saved.Conform(newRows(draws[len(draws)-1](r, rows))); err != nil {
						t.Errorf("%s, seed %d, %d and %d rows: %v", name, seed, trainRows, rows, err)
					}
				}
			}
		}
	}
}

func TestUnlikeRowsAreRefusedUnlessTheShiftIsAllowed(t *testing.T) {
	manyCities := func(city string) draw {
		return oneOf(city, "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n")
	}
	withCode := numbers(func(_ *rand.Rand, row int) float64 { return []float64{90, 110, -999}[row%3] })
	for name, c := range map[string]struct {
		trained, found draw
		rows           int
		want           string
	}{
		"hundredths":             {uniform(100), uniform(1), 40, "same unit"},
		"hundredths of a spread": {normal(0, 10), normal(0, 0.1), 40, "same unit"},
		"hundredths in one row":  {normal(95, 2), normal(0.95, 0.02), 1, "same unit"},
		"a decimal mark":         {normal(1.2, 0.1), normal(1200, 100), 1, "--decimal"},
		"heavy tails, scaled":    {logNormal(1, 2), logNormal(1000, 2), 100, "--decimal"},
		"empty numbers":          {normal(0, 1), mostly(math.NaN(), 1e9), 10, "empty in 10 of 10"},
		"mostly empty numbers":   {normal(0, 1), mostly(math.NaN(), 5), 100, "it is empty in"},
		"zeros for blanks":       {normal(5, 1), mostly(0, 1e9), 10, "it is 0"},
		"a code for missing":     {normal(100, 10), withCode, 3, "--missing=-999"},
		"empty categories":       {oneOf("a", "b"), oneOf("", " ", "NA"), 10, "empty in 10 of 10"},
		"other categories":       {oneOf("m", "f"), oneOf("male", "female"), 10, "never occurred"},
		"one category renamed":   {oneOf("a", "b", "c"), oneOf("a", "b", "z"), 200, `no row has "c"`},
		"codes for yes and no":   {oneOf("yes", "no"), oneOf("1", "2"), 10, "never occurred"},
		"another encoding":       {manyCities("Köln"), manyCities("KÃ¶ln"), 200, "--encoding"},
		"another language":       {words("w"), words("v"), 40, "never occurred"},
	} {
		for seed := range uint64(10) {
			r := rand.New(rand.NewPCG(seed, 2))
			saved, rows := trainedOn(c.trained(r, 300)), newRows(c.found(r, c.rows))
			_, err := saved.Conform(rows)
			if text := fmt.Sprint(err); !strings.Contains(text, c.want) || !strings.Contains(text, `--allow-shift "x"`) {
				t.Errorf("%s, seed %d: got %v, want %s", name, seed, err, c.want)
			}
			rows.Shifted = []string{"x"}
			if _, err := saved.Conform(rows); err != nil {
				t.Errorf("%s, with the shift allowed: %v", name, err)
			}
		}
	}
}

func TestCategoriesTakeTheirSpellingInTraining(t *testing.T) {
	for _, c := range []struct{ trained, found, want string }{
		{"No|Yes", "no\u00a0|YES|NA|maybe", "No|Yes||maybe"},
		{"None|Brick", "|brick", "None|Brick"},
		{"None|Brick", "|None", "|None"},
		{"None|Brick|", "|Brick", "|Brick"},
		{"NA|DE", "|de", "|DE"},
	} {
		saved := trainedOn(table.NewTexts("x", strings.Split(c.trained, "|")))
		conformed, err := saved.Conform(newRows(table.NewTexts("x", strings.Split(c.found, "|"))))
		if err != nil {
			t.Fatal(err)
		}
		got := make([]string, conformed.Rows)
		for row := range got {
			got[row], _ = conformed.Column("x").Text(row)
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%q after %q gives %q, want %q", c.found, c.trained, got, c.want)
		}
	}
}

func TestAModelWithoutProfilesRefusesThePlainestFaults(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 3))
	for name, c := range map[string]struct {
		trained, found draw
		refused        bool
	}{
		"alike":            {normal(0, 1), normal(0, 1), false},
		"heavy tails":      {logNormal(1, 4), logNormal(1, 4), false},
		"scaled":           {normal(95, 2), normal(0.95, 0.02), true},
		"empty":            {oneOf("a", "b"), oneOf(""), true},
		"other categories": {oneOf("a", "b"), oneOf("c", "d"), true},
	} {
		saved := trainedOn(c.trained(r, 100))
		saved.Views[0].Columns[0].Profile = nil
		if _, err := saved.Conform(newRows(c.found(r, 100))); (err != nil) != c.refused {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
