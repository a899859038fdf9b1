package prepare

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/prepare/units"
)

// visits is a table of 40 patients with five rows each, which are copies or differ a little.
// Its parts tear every patient. The column who names them, and is left out if that is "".
func visits(who string, copies bool) string {
	random := rand.New(rand.NewPCG(1, 2))
	text := "n,y,part,a,b,c" + strings.TrimRight(","+who, ",") + "\n"
	for patient := range 40 {
		a, b, c := random.Float64(), random.Float64(), random.Float64()
		for visit, part := range []string{"train", "train", "train", "train", "test"} {
			if !copies {
				a += 0.001
			}
			text += fmt.Sprintf("%d,%d,%s,%v,%v,%v", 2*(5*patient+visit), patient%2, part, a, b, c)
			if who != "" {
				text += fmt.Sprint(",", patient)
			}
			text += "\n"
		}
	}
	return text
}

func patients() []int32 {
	of := make([]int32, 200)
	for row := range of {
		of[row] = int32(row / 5)
	}
	return of
}

func TestRowsThatBelongTogetherStayInOnePart(t *testing.T) {
	for name, c := range map[string]struct{ csv, data string }{
		"copies with their own numbers": {visits("", true), "exclude: part"},
		"a patient as a feature":        {visits("patient_id", false), "exclude: part"},
		"an excluded patient":           {visits("Subject", false), "exclude: [part, Subject]"},
		"an id that recurs":             {visits("who", false), "exclude: part, id: who"},
	} {
		for _, split := range []string{"", "validation_folds: 4", "test_folds: 4", "repeats: 2", "independent: true"} {
			text := fmt.Sprintf("data: {path: t.csv, label: y, %s}\nsplit: {%s}", c.data, split)
			spec, data := mustResolve(t, planOver(t, c.csv, text))
			together := split != "independent: true"
			for _, parts := range data.Rows.Partitions {
				if torn := units.Torn(patients(), parts); (torn == nil) != together {
					t.Errorf("%s with {%s}: %d patients are torn", name, split, len(torn))
				}
			}
			said := strings.Contains(fmt.Sprint(spec.Warnings), "stay in one part")
			if together && (units.Count(data.Rows.Units) != 40 || len(data.Columns) != 3 || !said) {
				t.Errorf("%s with {%s}: %d units, %d columns and %q",
					name, split, units.Count(data.Rows.Units), len(data.Columns), spec.Warnings)
			}
		}
	}
}

func TestCopiesJoinTheUnitsOfSplitBy(t *testing.T) {
	csv := visits("who", true)
	// The first patient's first row comes again under the name of the third.
	csv += strings.TrimSuffix(strings.Split(csv, "\n")[1], "0") + "2\n"
	_, data := mustResolve(t, planOver(t, csv, "data: {path: t.csv, label: y, exclude: [n, part]}\nsplit: {by: who}"))
	if of := data.Rows.Units; units.Count(of) != 39 || of[4] != of[10] {
		t.Errorf("got %v", of)
	}
}

func TestAGivenSplitIsKeptAndItsTornUnitsAreMarked(t *testing.T) {
	const text = "data: {path: t.csv, label: y}\nsplit: {column: part"
	for _, csv := range []string{visits("", true), visits("patient_id", false)} {
		spec, data := mustResolve(t, planOver(t, csv, text+"}"))
		for row, part := range data.Rows.Partitions[0] {
			if (part == search.TestPart) != (row%5 == 4) || data.Rows.Units[row] != data.Rows.Units[row/5*5] {
				t.Fatalf("row %d is in part %d and unit %d", row, part, data.Rows.Units[row])
			}
		}
		if !strings.Contains(fmt.Sprint(spec.Warnings), "no claim rests on 40 of the 40 test rows") {
			t.Errorf("got %q", spec.Warnings)
		}
	}
	got := refusal(t, planOver(t, visits("who", false), text+", by: who}"))
	if !strings.HasPrefix(got, `t.csv line 6: the split column "part" puts rows whose "who" is "0" in different parts`) {
		t.Errorf("got %s", got)
	}
}

func TestGivenTestRowsHaveNoEffectOnTheCut(t *testing.T) {
	train := rowsOf("y,a,b,c", "#,^,^,^", 0, 59)
	cut := func(test string) []uint16 {
		_, data := mustResolve(t, planAmong(t, files{"a.csv": train, "b.csv": test}, "data: {train: a.csv, test: b.csv, label: y}"))
		return data.Rows.Partitions[0]
	}
	if !slices.Equal(cut(rowsOf("y,a,b,c", "#,^,^,^", 0, 19)), cut(rowsOf("y,a,b,c", "#,^,^,^", 60, 79))) {
		t.Error("copies among the test rows move the validation rows")
	}
}

func TestIDsThatStartAgainInEachFileMakeNoUnits(t *testing.T) {
	among := files{"a.csv": rowsOf("id,y,a", "@,#,^", 0, 59), "b.csv": rowsOf("id,y,a", "@,#,1^", 0, 19)}
	for _, id := range []string{"", ", id: id"} {
		_, data := mustResolve(t, planAmong(t, among, "data: {train: a.csv, test: b.csv, label: y"+id+"}"))
		if data.Rows.Units != nil || len(data.Columns) != 1 {
			t.Errorf("%q gives %d columns and the units %v", id, len(data.Columns), data.Rows.Units)
		}
	}
}

func TestRowNumbersAreAFeatureOnlyOnRequest(t *testing.T) {
	for rest, want := range map[string]int{
		"}": 3, "}\nviews: {name: v, groups: '*'}": 3, ", types: {n: number}}": 4, "}\nsearch: {keep: n}": 4,
	} {
		_, data := mustResolve(t, planOver(t, visits("", false), "data: {path: t.csv, label: y, exclude: part"+rest))
		if len(data.Columns) != want {
			t.Errorf("%s: got %d columns, want %d", rest, len(data.Columns), want)
		}
	}
}

// repeated is a table of 40 people with five near copies each. Its first column has some name, and numbers them in steps.
func repeated(name string, step int) string {
	random := rand.New(rand.NewPCG(3, 4))
	text := name + ",y,a,b,c,d,e\n"
	for person := range 40 {
		levels := random.Perm(100)[:5]
		for range 5 {
			text += fmt.Sprint(step*person, ",", person%2)
			for _, level := range levels {
				text += fmt.Sprint(",", float64(level)+random.Float64())
			}
			text += "\n"
		}
	}
	return text
}

func TestUnitsAreFoundUnderAnyName(t *testing.T) {
	for _, c := range []struct {
		name, rest string
		step       int
	}{{"Fall", "", 1}, {"Fall", ", exclude: Fall", 7}, {"", "", 7}} {
		_, data := mustResolve(t, planOver(t, repeated(c.name, c.step), "data: {path: t.csv, label: y"+c.rest+"}"))
		if units.Count(data.Rows.Units) != 40 || len(data.Columns) != 5 {
			t.Errorf("%+v: %d units and %d columns", c, units.Count(data.Rows.Units), len(data.Columns))
		}
	}
}

func TestADoubtfulIDIsRefusedUntilThePlanSettlesIt(t *testing.T) {
	const text = "data: {path: t.csv, label: y"
	shuffled := "X,y,a\n"
	for row := range 50 {
		shuffled += fmt.Sprintf("%d,%d,%d.5\n", row*7%50*1000, row%2, row)
	}
	for _, c := range []struct{ csv, advice, one, other string }{
		{repeated("n", 7), "split.by", "}\nsplit: {by: n}", ", types: {n: number}}"},
		{shuffled, "data.exclude", ", exclude: X}", ", types: {X: number}}"},
	} {
		if got := refusal(t, planOver(t, c.csv, text+"}")); !strings.Contains(got, c.advice) ||
			!strings.Contains(got, "data.types") {
			t.Errorf("got %s", got)
		}
		_, without := mustResolve(t, planOver(t, c.csv, text+c.one))
		_, with := mustResolve(t, planOver(t, c.csv, text+c.other))
		if len(with.Columns) != len(without.Columns)+1 {
			t.Errorf("%s: got %d and %d columns", c.advice, len(without.Columns), len(with.Columns))
		}
	}
}

func TestIndependentRowsAreJoinedBySplitByAlone(t *testing.T) {
	csv := visits("who", true)
	csv += strings.TrimSuffix(strings.Split(csv, "\n")[1], "0") + "2\n"
	const text = "data: {path: t.csv, label: y, exclude: [n, part]}\nsplit: {by: who, independent: true}"
	_, data := mustResolve(t, planOver(t, csv, text))
	if of := data.Rows.Units; units.Count(of) != 40 || of[200] != of[10] {
		t.Errorf("got %v", of)
	}
}
