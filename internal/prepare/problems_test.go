package prepare

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/advice"
	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/text/features"
	"github.com/tandem-fs/tandem/plan"
)

// refusal returns the words with which a plan is refused, without its folder.
// The store fails every write, so a refusal also shows that none was tried.
func refusal(t *testing.T, p *plan.Plan) string {
	t.Helper()
	_, _, err := Job(t.Context(), p, fullStore{}, features.Options{Threads: 2})
	if !errors.Is(err, ErrBadInput) {
		return fmt.Sprint("not bad input: ", err)
	}
	return strings.ReplaceAll(err.Error(), filepath.Dir(p.Data.Sources()[0].Path)+string(filepath.Separator), "")
}

func TestBadInputNamesPlaceAndFix(t *testing.T) {
	const learner, data = "learners: multinomial-nb\n", "data: {path: t.csv, label: y}\n"
	const bare, byColumn = data + learner, start + "split:\n  column: part\n"
	good := sample()
	edit := func(from, to string) string { return strings.ReplaceAll(good, from, to) }
	ids := "y,x\n"
	for i := range maxClasses + 1 {
		ids += fmt.Sprintf("r%d,1\n", i)
	}
	for _, c := range []struct{ csv, plan, want string }{
		{good, learner + "data: {path: u.csv, label: y}", "p.yaml line 2: there is no file u.csv: correct data.path"},
		{good, learner + "data: {path: t.csv, label: yy}", `p.yaml line 2: t.csv has no column "yy" for data.label: did you mean "y"?`},
		{edit("r3,9,", "r3,9.0,"), start, `t.csv line 5: the label "9.0" differs from "9" only`},
		{edit("r3,9,", "r3,cat,") + "x,Cat,train,0,1,1,1,1\n", start, `t.csv line 62: the label "Cat" differs from "cat" only in case, spacing, punctuation or how a number is written: set data.similar_labels`},
		{good, start + "split: {by: unti}", `p.yaml line 3: t.csv has no column "unti" for split.by: did you mean "unit"?`},
		{good, learner + "data: {path: t.csv, label: y, exclude: 'z*z'}", `p.yaml line 2: "z*z" matches no column: choose from "id", "y"`},
		{good, learner + "data: {path: t.csv, label: y, exclude: '*'}", "p.yaml line 2: t.csv has no column left to select from"},
		{good, learner + "data: {path: t.csv, label: y, types: {units: text}}", `p.yaml line 2: "units" matches no column: did you mean "unit"?`},
		{good, learner + "data: {path: t.csv, label: y, types: {y: number}}", `p.yaml line 2: "y" is the plan's data.label, which is always read as text`},
		{good, learner + "data: {path: t.csv, label: y, types: {'a.*': text, '*.1': number}}", `p.yaml line 2: data.types makes "a.1" both text and number`},

		{good, start + "views:\n- name: v\n  groups:\n  - b.1\n  - a_*", `p.yaml line 7: "a_*" matches no group: did you mean "a.*"?`},
		{good, start + "groups: {name: g, columns: y}", `p.yaml line 3: "y" matches no column that can be used here, as "y" is the plan's data.label`},
		{good, start + "groups: {name: g, columns: 'a.*'}\nviews: {name: v, groups: a.1}", `p.yaml line 4: "a.1" matches no group that can be used here, as "a.1" is a column of the group "g"`},
		{good, start + "groups: {name: unit, columns: 'a.*'}", `p.yaml line 3: the group "unit" has the name of a column outside it`},
		{good, start + "views:\n- {name: v, groups: 'a.*'}\n- {name: w, groups: '*'}", `p.yaml line 5: the group "a.1" is in two views, "v" and "w" (likewise 1 other group)`},
		{good, start + "views: {name: v, groups: a.1}\nstrategies: all\nsubsets: {name: s, groups: b.1}", `p.yaml line 5: "b.1" matches no group that can be used here, as "b.1" is in no view`},
		{good, start + "views: {name: v, groups: zzz}\nstrategies: all\nsubsets: {name: s, groups: b.1}", `p.yaml line 3: "zzz" matches no group`},

		{good, data + "learners: multinomial_nb", `p.yaml line 2: unknown learner "multinomial_nb": did you mean "multinomial-nb"?`},
		{good, data + "learners:\n- type: bernoulli-nb\n  smothing: 1", `p.yaml line 4: bernoulli-nb has no parameter "smothing": did you mean "smoothing"?`},
		{good, data + "learners:\n- type: bernoulli-nb\n  smoothing: 0", `p.yaml line 4: learner "bernoulli-nb": smoothing must be a number above 0`},

		{"y,x\n", bare, "t.csv has no rows"},
		{"y,x\na,1\na,2\n", bare, `p.yaml line 1: the label "y" is "a" in every row of t.csv`},
		{"y,x\na,1\n,2\nb,1\n\" \",3\n", bare, `t.csv line 3: the label "y" is missing (likewise 1 other row)`},
		{ids, bare, `p.yaml line 1: the label "y" has 1001 different values and the limit is 1000 classes: is it an id or a measurement?`},
		{edit(",103.5\n", ",inf\n"), start, `t.csv line 5, column "b.2": the number is infinite`},
		{edit(",103.5\n", ",-0.5\n"), start, `t.csv line 5, column "b.2": -0.5 is negative, which multinomial-nb cannot take`},

		{edit("Test", "eval"), byColumn, `t.csv line 6: the split column "part" holds "eval" (likewise 11 other rows)`},
		{edit("r3,9,validation", "r3,9,"), byColumn, `t.csv line 5: the split column "part" is empty: write`},
		{edit("Test", "train"), byColumn, `p.yaml line 4: the split column "part" marks no row as test`},
		{"y,part,x\na,test,1\nb,validation,1\n", bare + "split: {column: part}", `p.yaml line 3: the split column "part" marks no row as train`},
		{good, byColumn + "  test: 0", "p.yaml line 5: split.test is 0, but"},
		{good, byColumn + "  validation: 0.3", `p.yaml line 5: the split column "part" already marks the validation rows`},
		{good, byColumn + "  repeats: 2", `p.yaml line 5: the split column "part" settles every row`},
		{"y,x\na,1\nb,2\n", bare, "p.yaml: the 2 rows of t.csv leave the test split empty"},
		{good, start + "split: {validation: 0.001}", "p.yaml line 3: the 60 rows of t.csv leave the validation split empty"},
		{good, start + "split: {validation_folds: 49}", "p.yaml line 3: the 60 rows of t.csv leave a validation fold empty"},
		{good, start + "split: {test_folds: 61}", "p.yaml line 3: the 60 rows of t.csv leave a test fold empty"},
		{good, start + "split: {by: unit, test_folds: 21}", `p.yaml line 3: the 60 rows of t.csv leave a test fold empty: add rows, or lower split.test_folds; "unit" has only 20 values`},
		{good, start + "split: {by: a.2}", "p.yaml line 3: the 60 rows of t.csv leave the validation split empty"},
		{"y,u,x\na,1,1\nb,1,2\n", bare + "split: {by: u, test_folds: 2}", "p.yaml line 3: the 2 rows of t.csv leave"},
	} {
		if got := refusal(t, planOver(t, c.csv, c.plan)); !strings.HasPrefix(got, c.want) || strings.Contains(got, "\n") {
			t.Errorf("%s\n got %s\nwant %s", c.plan, got, c.want)
		}
	}
}

func TestANegativeValueInABag(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "t.jsonl", strings.Repeat(`{"y": "a", "bag": {"p": 1, "q": 2}}`+"\n"+`{"y": "b"}`+"\n", 10)+`{"y": "b", "bag": {"p": -3}}`)
	const text = "data: {path: t.jsonl, label: y}\nlearners: [bernoulli-nb"
	mustResolve(t, loadPlan(t, dir, text+"]"))
	if got := refusal(t, loadPlan(t, dir, text+", multinomial-nb]")); !strings.HasPrefix(got, `t.jsonl line 21, column "bag": -3 is negative`) {
		t.Errorf("got %s", got)
	}
}

func TestProblemsComeTogether(t *testing.T) {
	text := "data: {path: t.csv, label: z}\nlearners: nb\nviews: {name: v, groups: [" + strings.Repeat("q, ", maxProblems) + "]}"
	if lines := strings.Split(refusal(t, planOver(t, sample(), text)), "\n"); len(lines) != maxProblems+1 || lines[maxProblems] != "and 2 more" {
		t.Errorf("got %q", lines)
	}
}

func TestTaxonomyMistakesNameTheirRow(t *testing.T) {
	for tree, want := range map[string]string{
		"label,parent\na,top\n":          `t.csv line 3: the label "b" is not in the taxonomy`,
		"label,parent\na,\nb,c\nc,b\n":   `tree.csv line 3: the parents of "b" go round in a cycle`,
		"label,parent\na,\nb,a\nb,top\n": `tree.csv line 4: "b" already has the parent "a"`,
		"child,parent\na,\n":             "tree.csv needs the columns label and parent",
	} {
		dir := t.TempDir()
		for name, text := range map[string]string{"tree.csv": tree, "t.csv": "y,x\n" + strings.Repeat("a,1\nb,2\n", 20)} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		p := loadPlan(t, dir, "data: {path: t.csv, label: y, taxonomy: {path: tree.csv}}")
		if _, _, err := Job(t.Context(), p, new(blob.Memory), features.Options{Threads: 1}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestLabelsAreJoinedByID(t *testing.T) {
	rows, labels := "id,x\n", "item,y\n"
	for i := range 30 {
		rows, labels = rows+fmt.Sprintf("%d,1\n", i), labels+fmt.Sprintf("%d,c%d\n", 29-i, (29-i)%3)
	}
	for extra, want := range map[[2]string]string{
		{"", "99,c0\n"}: "",
		{"30,1\n", ""}:  `t.csv line 32: l.csv has no label for the id "30"`,
		{"", "0,c1\n"}:  `l.csv line 32: the id "0" already has the label "c0"`,
	} {
		dir := t.TempDir()
		for name, text := range map[string]string{"t.csv": rows + extra[0], "l.csv": labels + extra[1]} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		p := loadPlan(t, dir, "data: {path: t.csv, label: y, id: id, labels: l.csv}")
		if want != "" {
			if got := refusal(t, p); !strings.Contains(got, want) {
				t.Errorf("got %s, want %s", got, want)
			}
		} else if _, data := mustResolve(t, p); len(data.Columns) != 1 || fmt.Sprint(data.Rows.Labels[:4]) != "[0 1 2 0]" {
			t.Errorf("got %+v", data)
		}
	}
}

func TestOnlyListsOfErrorsAreCountedApart(t *testing.T) {
	a, b := errors.New("a"), errors.New("b\nc")
	twoCauses := fmt.Errorf("reading: %w: %w", a, b)
	r := newReport(nil)
	r.add(errors.Join(errors.Join(a, b), twoCauses))
	if want := []error{a, b, twoCauses}; !slices.Equal(r.problems, want) {
		t.Errorf("got %q, want %q", r.problems, want)
	}
	if got := plan.InOrder(r.listed()).Error(); got != "a\nb\nc\nreading: a: b\nc" {
		t.Errorf("in order: %q", got)
	}
}

func TestAdviceCanBeWordedAsFlags(t *testing.T) {
	negative := "y,data.exclude\n" + strings.Repeat("a,-1\nb,2\n", 20)
	for text, want := range map[string]string{
		"label: y": `column "data.exclude": -1 is negative, which multinomial-nb cannot take: ` +
			"give it scale: minmax, add the column to --exclude,",
		"label: y, id: data.id": `has no column "data.id" for --id`,
	} {
		dir := t.TempDir()
		write(t, dir, "t.csv", negative)
		p, err := plan.Load(write(t, dir, "p.yaml", "learners: multinomial-nb\ndata: {path: t.csv, "+text+"}"))
		if err == nil {
			_, err = resolve(t.Context(), p, features.Options{Threads: 1})
		}
		if got := fmt.Sprint(advice.Wording{Setting: advice.Setting.Flag}.Apply(err)); !strings.Contains(got, want) {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}
