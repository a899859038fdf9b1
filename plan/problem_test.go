package plan

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

func TestEachMistakeIsReportedOnceWithItsLineAndFix(t *testing.T) {
	const learner = "learners: nb\n"
	const data = "data: {path: t.csv, label: y}\n"
	for _, c := range []struct{ text, want string }{
		{"# nothing\n", ": the plan is empty"},
		{"a,b\n1,2\n", " line 1: this is not a plan"},
		{"PAR1\x15\x00\xff", ": this is not UTF-8 text"},
		{smallest + "---\nseed: 2", " line 3: a second document"},
		{"data:\n  path: t.csv\n\tlabel: y", " line 3: YAML cannot be indented with tabs"},
		{"data:\n\tpath: t.csv", " line 2: YAML cannot be indented with tabs"},
		{smallest + "views:\n- name: a\n  groups: [*]", " line 5: a pattern that starts with * needs quotes"},
		{smallest + "views:\n- name: a\n  groups: [x, *_mean]", " line 5: a pattern that starts with * needs quotes"},
		{smallest + "views:\n- name: a\n  groups: [x[0-3]]", " line 5: a pattern with [ or ? needs quotes"},
		{smallest + "views:\n- name: a\n  groups: [x.0?]", " line 5: a pattern with [ or ? needs quotes"},
		{"data:\n  path: \"C:\\Users\\t.csv\"", " line 2: a backslash"},
		{"data:\n  path:\u00a0t.csv\n  label: y", " line 2: this line has a no-break space"},
		{smallest + "seed: 1\n  metric: mrr", " line 4: this is not valid YAML"},
		{smallest + "strategies: [sffs\nseed: 1", " line 3: this is not valid YAML"},
		{smallest + "split:\n  train: 0.5\n  by: a\n  - b\nseed: 1", " line 6: this is not valid YAML"},
		{smallest + "split:\n    train: 0.5\n  test: 0.2", " line 5: this is not valid YAML"},

		{smallest + "metrik: mrr", ` line 3: unknown key "metrik": did you mean "metric"?`},
		{data + "learner: nb", ` line 2: unknown key "learner": did you mean "learners"?`},
		{learner + "data: {path: t.csv, lable: y}", ` line 2: unknown key "data.lable": did you mean "label"?`},
		{smallest + "strategy: sffs", ` line 3: unknown key "strategy": did you mean "strategies"?`},
		{smallest + "max_steps: 3", ` line 3: unknown key "max_steps": move it under search`},
		{smallest + "split: {seed: 3}", ` line 3: unknown key "split.seed": move it to the top level`},
		{smallest + "search: {tolerance: 3}", ` line 3: unknown key "search.tolerance": choose from "max_steps"`},
		{smallest + "seed: 1\nseed: 2", " line 4: seed is already given on line 3"},
		{smallest + "seed: -1", ` line 3: seed must be a whole number, 0 or more, not "-1"`},
		{smallest + "refit: maybe", " line 3: refit must be true or false"},
		{smallest + "metric: [mrr]", " line 3: metric must be a name, not a list"},
		{smallest + "metric: acuracy", ` line 3: unknown metric "acuracy": did you mean "accuracy"?`},
		{smallest + "search: {max_steps: 0}", " line 3: search.max_steps must be at least 1"},
		{smallest + "search: {max_steps: 2.5}", " line 3: search.max_steps must be a whole number"},
		{learner + "data: t.csv", ` line 2: data must be a map with keys such as path`},
		{learner + "data: {path: t.csv}", " line 2: data.label is missing"},
		{learner + "data: {label: y}", " line 2: data.path is missing"},
		{learner + "data: {path: t, label: y, types: {a: string}}", ` line 2: unknown column type "string": choose from "text", "number"`},

		{"data: {path: t, train: u, label: y}", " line 1: data.path and data.train are two ways"},
		{"data: {path: t, test: t, label: y}", " line 1: t holds other rows too"},
		{"data: {path: t, validation: v, label: y}", " line 1: there is a validation file and no test file"},
		{"data: {path: t, test: u, label: y}\nsplit: {column: s}", " line 2: the files already say which rows are in which split: remove split.column"},
		{"data: {path: t, test: u, validation: v, label: y}\nsplit: {validation: 0.1}", " line 2: the files already say"},
		{"data: {path: t, files: [a, b], label: y}", " line 1: data.path cannot stand beside data.files"},
		{"data: {files: [a/t.csv, b/t.csv], label: y}", ` line 1: the file on line 1 is also called "t"`},
		{"data: {files: [{path: a, test: c}, b], label: y}", " line 1: data.files[1] and data.files[0] have files for different splits"},
		{"data: {path: t, label: y, header: 0}", " line 1: data.header must be the line of the columns' names, counted from 1, or none"},
		{"data: {path: t, label: y, delimiter: ';;'}", ` line 1: data.delimiter is ";;"`},
		{"data: {path: t, label: y, rename: {old: new}}", " line 1: data.rename takes columns by their position"},
		{`data: {path: "in\t.csv", label: y}`, ` line 1: the path "in\t.csv" holds a control character`},
		{data + "groups: {name: g, columns: [“a[1-3]”]}", " line 2: this line has curly quotes"},
		{data + "name: “a # b”", " line 2: this line has curly quotes"},
		{"```yaml\n" + data + "```", " line 1: this line is a Markdown fence"},
		{"// mine\n{\n\"seed\": 1}", " line 1: a plan's comments start with #"},
		{data + "encoding: latin1", ` line 2: unknown key "encoding": move it under data`},

		{data + "learners: []", " line 2: learners is empty"},
		{data + "learners: [{type: nb, plugin: p}]", " line 2: learners[0] has both a type and a plugin"},
		{data + "strategies: cbtl", " line 2: cbtl trains an expert per category"},
		{data + "views: [{name: v, groups: a, learner: nb}]", " line 2: only dual-sffs or multi-sffs trains a view by its own learner"},
		{data + "search: {time_budget: 10}", " line 2: search.time_budget must be a length of time"},
		{data + "costs: {a.b: -1}", ` line 2: the cost of "a.b" must be from 0`},
		{data + "search: {max_cost: 5}", " line 2: search.max_cost needs to know what the groups cost"},
		{data + "costs: {a: 1}\nsearch: {max_cost: 0}", " line 3: search.max_cost must be above 0"},
		{data + "strategies: [sbfs]\ncosts: {a: 1}\nsearch: {max_cost: 5}", " line 2: sbfs cannot keep to search.max_cost"},
		{data + "strategies: [multi-sffs]", " line 2: multi-sffs needs 3 to 100 views"},
		{data + "search: {max_groups: 0}", " line 2: search.max_groups must be at least 1"},
		{data + "search: {min_groups: 2}", " line 2: search.min_groups stops sbfs alone"},
		{data + "strategies: sbfs\nsearch: {min_groups: 3, max_groups: 2}", " line 3: search.min_groups is above search.max_groups"},
		{data + "search: {min_gain: -0.1}", " line 2: search.min_gain must be at least 0"},
		{data + "search: {floating: pudl}", ` line 2: unknown floating rule "pudl": did you mean "pudil"?`},
		{data + "learners: [{plugin: p, params: &a {b: *a}}]", " line 2: learners[0].params.b.b"},
		{data + "learners: [{smoothing: 1}]", " line 2: learners[0] needs a type"},
		{data + "learners:\n- nb\n- {type: nb, smoothing: 2}", ` line 4: there is already a learner "nb" on line 3`},
		{data + "learners: [{type: nb, name: a/b}]", ` line 2: the learner name "a/b"`},
		{data + "learners: [{type: nb, smoothing: .inf}]", " line 2: learners[0].smoothing must be a finite number"},
		{smallest + "strategies: []", " line 3: strategies is empty"},
		{smallest + "strategies: [dual_sffs]", ` line 3: unknown strategy "dual_sffs": did you mean "dual-sffs"?`},
		{smallest + "strategies: [sffs, sffs]", ` line 3: the strategy "sffs" is listed twice`},
		{smallest + "strategies: dual-sffs", " line 3: dual-sffs needs exactly two views and the plan has 0"},
		{smallest + "subsets: {name: a, groups: a}", ` line 3: only the strategy "all" uses subsets`},
		{smallest + "groups: [{columns: a}]", " line 3: groups[0] needs a name"},
		{smallest + "groups: [{name: a, columns: []}]", " line 3: groups[0] needs columns"},
		{smallest + "groups: [{name: a, columns: [b, '']}]", " line 3: groups[0].columns[1] must be a name, not empty"},
		{smallest + "views:\n- {name: a, groups: a}\n- {name: a, groups: b}", ` line 5: the name "a" is already used on line 4`},

		{smallest + "split: {train: 60}", " line 3: split.train is 60 and must be a fraction"},
		{smallest + "split: {test: 20%}", " line 3: split.test must be a number such as 0.2"},
		{smallest + "split: {test: NaN}", " line 3: split.test must be a number"},
		{smallest + "split: {train: 0.7, validation: 0.2, test: 0.2}", " line 3: the fractions of split add up to 1.1"},
		{smallest + "split: {train: 0.6, validation: 0.2, test_folds: 5}", " line 3: the fractions of split add up to 0.8"},
		{smallest + "split: {train: 0.8, validation: 0.2}", " line 3: the fractions of split leave no test rows"},
		{smallest + "split: {validation: 0}", " line 3: the fractions of split leave no validation rows"},
		{smallest + "split: {test: 0.9}\ndefaults: paper", " line 3: the fractions of split leave no train rows"},
		{smallest + "search: {floating: none, pool: 10}", " line 3: search.pool needs rows that the search did not see"},
		{smallest + "search: {floating: figueroa, size: held-out}", " line 3: size: held-out compares the best selection"},
		{smallest + "split: {validation_folds: 1}", " line 3: split.validation_folds must be from 2 to 1000"},
		{smallest + "split: {test_folds: 99999999999}", " line 3: split.test_folds must be from 2 to 1000"},
		{smallest + "split: {test_folds: 100, repeats: 11}", " line 3: test_folds × repeats is 1100"},
		{smallest + "split: {validation: 0.2, validation_folds: 5}", " line 3: split.validation and split.validation_folds are two ways"},
		{smallest + "split: {test: 0.2, test_folds: 5}", " line 3: split.test and split.test_folds are two ways"},
		{smallest + "split: {column: s, test: 0.2}", " line 3: split.column and split.test are two ways"},
		{smallest + "split: {column: s, test_folds: 2}", " line 3: split.column and split.test_folds are two ways"},
		{smallest + "split: {test: 0, repeats: 2}", " line 3: repeats serve only the test figures"},
		{smallest + "split: {by: y}", " line 3: split.by is the label"},
		{smallest + "split: {column: y}", " line 3: split.column is the label"},

		{data + "learners: {plugin: p, ? " + strings.Repeat("k", 2000) + ": 1}", " line 2: the key"},
		{data + "learners: {plugin: p, a: " + strings.Repeat("[", 99999) + "}", " line 2: this is not valid YAML"},
		{smallest + "split: &a {<<: *a, by: y}", " line 3: split.by is the label"},
		{smallest + "groups: [&g {name: a, columns: [" + strings.Repeat("a,", 2000) + "]}" + strings.Repeat(", *g", 2000) + "]", ": the plan holds over 1000000 values"},
	} {
		_, err := Parse("p.yaml", []byte(c.text))
		if err == nil || !strings.HasPrefix(err.Error(), "p.yaml"+c.want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%.200q\n got %v\nwant p.yaml%s", c.text, err, c.want)
		}
	}
}

func TestProblemsComeTogetherInOrder(t *testing.T) {
	_, err := Parse("p.yaml", []byte("metric: loudness\ndata: {path: t.csv}\nsed: 1\nlearners: nb"))
	want := `p.yaml line 1: unknown metric "loudness": choose from "` + strings.Join(metric.Names(), `", "`) + `"
p.yaml line 2: data.label is missing: name the column that holds the classes, or name a number to predict in data.target
p.yaml line 3: unknown key "sed": did you mean "seed"?`
	if fmt.Sprint(err) != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
	_, err = Parse("p.yaml", []byte(smallest+"groups:\n"+strings.Repeat("- {columns: a}\n", maxProblems+3)))
	if lines := strings.Split(fmt.Sprint(err), "\n"); len(lines) != maxProblems+1 || lines[maxProblems] != "and 3 more" {
		t.Errorf("got\n%v", err)
	}
}

func TestSuggest(t *testing.T) {
	known := []string{"x", " Class", "width", "widths"}
	for wrong, want := range map[string]string{
		"class":  `did you mean " Class"?`,
		"widht":  `did you mean "width"?`,
		"Widths": `did you mean "widths"?`,
		"y":      `choose from "x", " Class", "width", "widths"`,
	} {
		if got := Suggest(wrong, known); got != want {
			t.Errorf("%q: got %s, want %s", wrong, got, want)
		}
	}
}
