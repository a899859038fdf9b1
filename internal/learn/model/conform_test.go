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

// between draws whole numbers from low to high.
func between(low, high int) draw {
	return numbers(func(r *rand.Rand, _ int) float64 { return float64(low + r.IntN(high-low+1)) })
}

// partly draws two rows in five from another column.
func partly(most, some draw) draw {
	return func(r *rand.Rand, rows int) *table.Column {
		column, other := most(r, rows), some(r, rows)
		for row := range rows {
			if row%5 < 2 {
				column.Numbers[row] = other.Numbers[row]
			}
		}
		return column
	}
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
			numbers(func(r *rand.Rand, _ int) float64 { return float64(1 + r.IntN(700)) }),
			numbers(func(r *rand.Rand, _ int) float64 { return float64(700 + r.IntN(200)) }),
		},
		"later years":      {between(2018, 2020), between(2021, 2026)},
		"earlier years":    {between(70, 82), between(64, 70)},
		"a frost":          {between(1, 30), between(-1, 10)},
		"one end":          {between(20, 80), between(78, 85)},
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
		"a decimal mark":         {normal(1.2, 0.1), between(1150, 1250), 1, "--decimal"},
		"heavy tails, scaled":    {logNormal(1, 2), logNormal(1000, 2), 100, "same unit"},
		"months for years":       {between(20, 80), between(240, 960), 5, "far outside"},
		"years with a century":   {between(70, 82), between(1970, 1982), 1, "70 to 82"},
		"tenths":                 {normal(100, 15), normal(10, 1.5), 3, "far outside"},
		"kilograms for pounds":   {between(1700, 5000), between(770, 2270), 80, "far outside"},
		"pounds for kilograms":   {normal(75, 12), normal(165, 26), 50, "far outside"},
		"not logged":             {normal(4.6, 0.5), logNormal(100, 0.5), 3, "far outside"},
		"another column":         {between(20, 80), logNormal(55, 1), 200, "far outside"},
		"some rows in grams":     {logNormal(55, 1), partly(logNormal(55, 1), logNormal(55000, 1)), 50, "far outside"},
		"five rows in grams":     {logNormal(55, 1), logNormal(55000, 1), 5, "same unit"},
		"signs turned":           {between(0, 50), between(-50, -10), 5, "far outside"},
		"a short code":           {between(20, 80), partly(between(20, 80), between(-1, -1)), 50, `--missing "x=-1"`},
		"three empty rows":       {normal(0, 1), mostly(math.NaN(), 1e9), 3, "empty in 3 of 3"},
		"three unseen rows":      {oneOf("Male", "Female"), oneOf("M", "F"), 3, "never occurred"},
		"half abbreviated":       {oneOf("east", "west"), oneOf("east", "west", "E", "W"), 200, "never occurred"},
		"a fifth renamed":        {oneOf("a", "a", "a", "b", "c"), oneOf("a", "a", "a", "b", "z"), 80, `no row has "c"`},
		"empty numbers":          {normal(0, 1), mostly(math.NaN(), 1e9), 10, "empty in 10 of 10"},
		"mostly empty numbers":   {normal(0, 1), mostly(math.NaN(), 5), 100, "it is empty in"},
		"zeros for blanks":       {normal(5, 1), mostly(0, 1e9), 10, "it is 0"},
		"a code for missing":     {normal(100, 10), withCode, 3, `--missing "x=-999"`},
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

func TestDecimalIsOfferedOnlyWhereItMayHelp(t *testing.T) {
	thousandths := numbers(func(r *rand.Rand, _ int) float64 { return float64(2000+r.IntN(2000)) / 1000 })
	for name, c := range map[string]struct {
		trained, found draw
		offered        bool
	}{
		"2,345 as a fraction": {between(2000, 4000), thousandths, true},
		"2.345 as thousands":  {thousandths, between(2000, 4000), true},
		"a percentage":        {uniform(1), uniform(100), false},
		"more digits":         {normal(3, 0.3), normal(3000, 300), false},
	} {
		r := rand.New(rand.NewPCG(1, 4))
		_, err := trainedOn(c.trained(r, 300)).Conform(newRows(c.found(r, 50)))
		if err == nil || strings.Contains(err.Error(), "--decimal") != c.offered {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// twoColumns is a model of "mean size" and s1.
func twoColumns() *Saved {
	saved := trainedOn(table.NewNumbers("mean size", []float64{1, 2, 3}))
	other := trainedOn(table.NewNumbers("s1", []float64{1, 2, 3}))
	saved.Views = append(saved.Views, other.Views...)
	return saved
}

func rowOf(value float64, names ...string) NewRows {
	t := &table.Table{Path: "new.csv", Rows: 1, Names: names}
	for _, name := range names {
		t.Columns = append(t.Columns, table.NewNumbers(name, []float64{value}))
	}
	return NewRows{Table: t}
}

func TestAnAbsentColumnIsLookedForUnderAnotherName(t *testing.T) {
	for names, want := range map[string]string{
		"s1|mean_size": `if its column "mean_size" is "mean size", correct the name, or for delimited text or a workbook set --rename "N=mean size"`,
		"1.5|2.5":      "--header none",
		"s1|colour":    "export it again with that column",
		"mean size|s2": "export it again with that column", // s2 is more likely a column of its own
	} {
		_, err := twoColumns().Conform(rowOf(2, strings.Split(names, "|")...))
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", names, err, want)
		}
	}
}

func TestAFileWithoutAnyValueIsRefused(t *testing.T) {
	rows := rowOf(math.NaN(), "mean size", "s1")
	if _, err := twoColumns().Conform(rows); !strings.Contains(fmt.Sprint(err), "no value in any column") {
		t.Errorf("got %v", err)
	}
	rows.Columns[0].Numbers[0] = 2
	if _, err := twoColumns().Conform(rows); err != nil {
		t.Errorf("one missing value is refused: %v", err)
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
