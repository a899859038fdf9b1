//go:build full

package upgrade

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

// A scenario is a plan without its data.
type scenario struct {
	name, settings string
}

const twoViews = `views: [{name: left, groups: ["a*"]}, {name: right, groups: ["b*"]}]` + "\n"

// marginBlocks has a learner whose candidates' margins go through the store.
var marginBlocks = scenario{
	"margin-blocks",
	twoViews + "learners: arow\nstrategies: dual-sffs\nsplit: {validation_folds: 2}\nsearch: {patience: 2}",
}

// searches has a job of one run for each kind of search state that is stored.
var searches = []scenario{
	{"validation-folds", "learners: multinomial-nb\nsplit: {validation_folds: 4}\nsearch: {patience: 2}"},
	{"test-folds", twoViews + "learners: multinomial-nb\nstrategies: dual-sffs\nsplit: {test_folds: 3}"},
	{"repeats", "learners: pa1\nsplit: {repeats: 2, validation_folds: 2}\nsearch: {max_steps: 4}"},
	marginBlocks,
	{"cbtl", "learners: multinomial-nb\nstrategies: cbtl\nsplit: {validation_folds: 2}\nsearch: {max_steps: 4}"},
	{"sbfs", "learners: pa1\nstrategies: sbfs\nsearch: {max_groups: 4}"},
	{"pudil", "learners: arow\nsearch: {floating: pudil, max_groups: 8}"},
	// Today's defaults for this plan are not those of the release.
	{"no-learners", "search: {patience: 2}"},
}

// models has a job for each kind of model that the searches leave out.
var models = []scenario{
	{"learners", "learners: [paper, gaussian-nb, poly-svm, snow]\nstrategies: all"},
	{"text", "features: [{text: note, families: [words, graph], graph: {links: order}}]\n" +
		"learners: hdag-svm\nstrategies: all"},
}

// A job is a plan and its table.
type job struct {
	plan, table string
}

// write makes up a table whose columns a0, b1, a2… each say a little about the class.
func (s scenario) write(t *testing.T, rows int) job {
	t.Helper()
	const columns = 12
	random := rand.New(rand.NewPCG(1, 2))
	table := []byte("id,class,topic,note")
	for column := range columns {
		table = fmt.Appendf(table, ",%c%d", "ab"[column%2], column)
	}
	for row := range rows {
		class := row % 3
		hint := func() int {
			if random.IntN(4) == 0 {
				return class
			}
			return random.IntN(3)
		}
		table = fmt.Appendf(table, "\nr%d,%s,t%d,the %s dog %s", row, []string{"cat", "dog", "emu"}[class],
			random.IntN(3), []string{"big", "old", "wet"}[hint()], []string{"runs", "sits", "eats"}[hint()])
		for column := range columns {
			if column < 2 {
				table = fmt.Appendf(table, ",%.2f", float64(hint())+random.Float64())
			} else {
				table = fmt.Appendf(table, ",%c", "xyz"[(hint()+column)%3])
			}
		}
	}
	data := "path: table.csv, label: class, id: id, category: topic"
	if !strings.Contains(s.settings, "note") {
		data += ", exclude: note"
	}
	dir := t.TempDir()
	j := job{plan: filepath.Join(dir, "plan.yaml"), table: filepath.Join(dir, "table.csv")}
	must(t, os.WriteFile(j.table, append(table, '\n'), 0o600))
	must(t, os.WriteFile(j.plan, fmt.Appendf(nil, "name: %s\ndata: {%s}\n%s\n", s.name, data, s.settings), 0o600))
	return j
}

// finish runs a job undisturbed and returns its folder.
func (p program) finish(t *testing.T, j job) string {
	t.Helper()
	dir := t.TempDir()
	p.run(t, "run", j.plan, "--out", dir, "--threads", "1")
	return dir
}

// choices is the part of result.json that says what the searches chose.
type choices struct {
	Best string
	Runs []struct {
		Name     string
		Failed   bool
		Selected []string
		Alpha    float64
		Steps    []struct {
			Action string
			Groups []string
			Alpha  float64
		}
		Sizes   []struct{ Groups []string }
		Experts []struct {
			Category          string
			Dropped, Selected []string
		}
		Trials []struct {
			Selected []string
			Alpha    float64
		}
	}
}

// stats is the part of stats.json that tells a continued job from one that started again.
type stats struct {
	Submitted time.Time
	Runs      []struct{ Asks int }
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return value
}

func choicesIn(t *testing.T, dir string) choices {
	t.Helper()
	c := decode[choices](t, readFile(t, dir, "result.json"))
	if len(c.Runs) == 0 || len(c.Runs[0].Selected) == 0 {
		t.Fatalf("the result in %s selects nothing: %+v", dir, c)
	}
	return c
}

func statsIn(t *testing.T, dir string) stats {
	t.Helper()
	return decode[stats](t, readFile(t, dir, "stats.json"))
}

func expectEqual(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got\n%.1000s\nbut the release has\n%.1000s", what, fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", want))
	}
}

// An outcome is what must not depend on which release took a job's last steps.
type outcome struct {
	Choices choices
	Classes []string
}

func (p program) outcomeIn(t *testing.T, dir string, j job) outcome {
	t.Helper()
	o := outcome{Choices: choicesIn(t, dir)}
	for line := range strings.Lines(p.run(t, "predict", dir, j.table, "--json").stdout) {
		o.Classes = append(o.Classes, decode[struct{ Prediction string }](t, line).Prediction)
	}
	return o
}
