package plan

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

// smallest is a valid plan of two lines, so that what a test adds starts on line 3.
const smallest = "data: {path: t.csv, label: y}\nlearners: [nb]\n"

const full = `name: anchors
data:
  path: in/t.csv
  label: y
  id: key
  category: topic
  exclude: ["note*"]
  types: {zip: text}
split: {validation_folds: 5, test_folds: 3, repeats: 2, by: patient}
groups:
  - {name: web, columns: ["web.[1-3]", "😀/x"]}
views:
  - name: a
    groups: [web]
  - name: b
    groups:
      - "b.*"
      - "007"
learners: [nb, {type: nb, name: soft, smoothing: 2, scale: none, fast: true}]
strategies: [all, dual-sffs]
subsets: [{name: W, groups: [web]}]
metric: accuracy
search: {max_steps: 20}
refit: true
seed: 18446744073709551615
`

const fullJSON = `	{
	"name":"anchors",
	"data":{"path":"in\/t.csv","label":"y","id":"key","category":"topic","exclude":["note*"],"types":{"zip":"text"}},
	"split":{"column":null,"validation_folds":5,"test_folds":3.0,"repeats":2,"by":"patient"},
	"groups":[{"name":"web","columns":["web.[1-3]","\ud83d\ude00/x"]}],
	"views":[{"name":"a","groups":["web"]},{"name":"b","groups":["b.*","007"]}],
	"learners":["nb",{"type":"nb","name":"soft","smoothing":2e0,"scale":"none","fast":true}],
	"strategies":["all","dual-sffs"],"subsets":[{"name":"W","groups":["web"]}],
	"metric":"accuracy","search":{"max_steps":20},"refit":true,"seed":18446744073709551615
}`

func mustParse(t *testing.T, text string) *Plan {
	t.Helper()
	p, err := Parse(filepath.Join("dir", "plan.yaml"), []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func sameValues(t *testing.T, got, want *Plan) {
	t.Helper()
	g, _ := json.Marshal(got)
	w, _ := json.Marshal(want)
	if string(g) != string(w) {
		t.Errorf("got  %s\nwant %s", g, w)
	}
}

func TestEveryWayToSaveAPlanReadsAlike(t *testing.T) {
	want := &Plan{
		Name: "anchors",
		Data: Data{Paths: Paths{Path: filepath.Join("dir", "in", "t.csv")}, Label: "y", ID: "key", Category: "topic",
			Exclude: []string{"note*"}, Types: map[string]string{"zip": "text"}},
		Split:  Split{Train: 1, ValidationFolds: 5, TestFolds: 3, Repeats: 2, By: "patient"},
		Groups: []Group{{"web", []string{"web.[1-3]", "😀/x"}}},
		Views:  []View{{Name: "a", Groups: []string{"web"}}, {Name: "b", Groups: []string{"b.*", "007"}}},
		Learners: []Learner{{Type: "nb", Name: "nb"},
			{Type: "nb", Name: "soft", Params: map[string]any{"smoothing": 2.0, "scale": "none", "fast": true}}},
		Strategies: []string{"all", "dual-sffs"},
		Subsets:    []GroupSet{{"W", []string{"web"}}},
		Metric:     "accuracy", Search: Search{MaxSteps: 20, Size: HeldOutSize, Floating: "pudil", Patience: 3},
		Defaults: TableDefaults, Refit: true, Rivals: new(true), Seed: 1<<64 - 1,
	}
	utf16 := []byte{0xff, 0xfe}
	for _, b := range []byte(strings.Replace(full, "😀", `\U0001F600`, 1)) {
		utf16 = append(utf16, b, 0)
	}
	for name, text := range map[string]string{
		"plain":            full,
		"BOM and CRLF":     "\ufeff" + strings.ReplaceAll(full, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(full, "\n", "\r"),
		"UTF-16":           string(utf16),
		"no last newline":  strings.TrimSpace(full),
		"document markers": "---\n" + full + "---\n",
		"tab after colon":  strings.ReplaceAll(full, ": ", ":\t"),
		"lone values":      strings.NewReplacer(`["note*"]`, "note*", "[{name: W, groups: [web]}]", "{name: W, groups: web}").Replace(full),
		"unquoted digits":  strings.Replace(full, `"007"`, "007", 1),
		"quoted numbers":   strings.NewReplacer("smoothing: 2", `smoothing: "2"`, "repeats: 2", `repeats: "2"`).Replace(full),
		"yes":              strings.Replace(full, "refit: true", "refit: yes", 1),
		"anchors":          strings.NewReplacer("- name: a", "- &a\n    name: a", "{name: W, groups: [web]}", "{<<: *a, name: W}").Replace(full),
		"curly quotes":     strings.NewReplacer(`"note*"`, "“note*”", "name: anchors", "name: ‘anchors’").Replace(full),
		"Windows path":     strings.Replace(full, "in/t.csv", `.\in\t.csv`, 1),
		"capital words":    strings.NewReplacer("dual-sffs", "Dual-SFFS", "zip: text", "zip: Text").Replace(full),
		"JSON":             fullJSON,
		"JSON with BOM":    "\ufeff" + strings.ReplaceAll(fullJSON, "\n", "\r\n"),
	} {
		t.Run(name, func(t *testing.T) { sameValues(t, mustParse(t, text), want) })
	}
}

func TestDefaults(t *testing.T) {
	sameValues(t, mustParse(t, smallest+"defaults: paper\ngroups:\nsearch:\n"), &Plan{
		Name: "plan", Data: Data{Paths: Paths{Path: filepath.Join("dir", "t.csv")}, Label: "y"},
		Split:    Split{Train: 0.6, Validation: 0.2, Test: 0.2, Repeats: 1},
		Learners: []Learner{{Type: "nb", Name: "nb"}}, Strategies: []string{"sffs"}, Metric: "mrr", Seed: 1,
		Defaults: PaperDefaults, Search: Search{Size: BestSize},
	})
	p := mustParse(t, smallest+"views: [{name: a, groups: a}, {name: b, groups: b}]")
	if want := []string{"sffs", "dual-sffs"}; !reflect.DeepEqual(p.Strategies, want) {
		t.Errorf("two views give %v, want %v", p.Strategies, want)
	}
}

func TestFilesInheritHowToReadAndBecomeViews(t *testing.T) {
	p := mustParse(t, "data: {label: y, delimiter: tab, encoding: latin1, files: [s3://b/in/a.csv.gz, {train: 'C:\\b.csv', delimiter: ';'}]}")
	want := []File{
		{Paths: Paths{Path: "s3://b/in/a.csv.gz"}, Name: "a", Reading: Reading{Delimiter: "\t", Encoding: "latin1"}},
		{Paths: Paths{Path: filepath.FromSlash("C:/b.csv")}, Name: "b", Reading: Reading{Delimiter: ";", Encoding: "latin1"}},
	}
	if !reflect.DeepEqual(p.Data.Files, want) || len(p.Views) != 2 || p.Views[1].Name != "b" || len(p.Strategies) != 2 {
		t.Errorf("got %+v", p)
	}
}

func TestAccentsAreComposedButInPaths(t *testing.T) {
	d := mustParse(t, "data: {path: e\u0301.csv, label: y, positive: e\u0301, types: {e\u0301: text}}").Data
	if filepath.Base(d.Path) != "e\u0301.csv" || d.Positive != "\u00e9" || d.Types["\u00e9"] != "text" {
		t.Errorf("got %+v", d)
	}
}

func TestEveryKeyIsDescribed(t *testing.T) {
	schema, err := json.Marshal(JSONSchema(nil))
	if err != nil || strings.Contains(string(schema), `"description":""`) {
		t.Errorf("a field lacks its doc tag (%v)", err)
	}
}

func TestFractionsAreCompleted(t *testing.T) {
	for split, want := range map[string][3]float64{
		"{train: 0.8}":                      {0.8, 0.1, 0.1},
		"{train: 0.5, test: 0.1}":           {0.5, 0.4, 0.1},
		"{test: 0.3}":                       {0.5, 0.2, 0.3},
		"{test: 0}":                         {0.8, 0.2, 0},
		"{validation_folds: 5}":             {0.8, 0, 0.2},
		"{validation_folds: 5, train: 0.7}": {0.7, 0, 0.3},
		"{test_folds: 5}":                   {0.8, 0.2, 0},
		"{column: s, validation: 0.25}":     {0.75, 0.25, 0},
		"{column: s, train: 0.9, test: 0}":  {0.9, 0.1, 0},

		"{train: 0.333, validation: 0.333, test: 0.333}": {0.333, 0.333, 0.333},
	} {
		s := mustParse(t, smallest+"defaults: paper\nsplit: "+split).Split
		if got := [3]float64{s.Train, s.Validation, s.Test}; got != want {
			t.Errorf("%s gives %v, want %v", split, got, want)
		}
	}
}

func TestErrorfNamesTheNearestLine(t *testing.T) {
	p := mustParse(t, full)
	for key, line := range map[string]int{
		"data.id": 5, "data.types.zip": 8, "views[1].groups[1]": 18, "learners[0].type": 19, "split.column": 9,
	} {
		want := fmt.Sprintf("%s line %d: no 5", filepath.Join("dir", "plan.yaml"), line)
		if got := p.Errorf(key, "no %d", 5).Error(); got != want {
			t.Errorf("%s: got %q, want %q", key, got, want)
		}
	}
}

func TestLoad(t *testing.T) {
	dir := t.TempDir()
	path, table := filepath.Join(dir, "first.try.yaml"), filepath.Join(t.TempDir(), "t.csv")
	load := func(text string) (*Plan, error) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return Load(path)
	}
	for _, unreadable := range []string{path, dir} {
		if _, err := Load(unreadable); err == nil || !strings.HasPrefix(err.Error(), "cannot read the plan "+unreadable) {
			t.Errorf("%s: got %v", unreadable, err)
		}
	}
	if p, err := load(strings.Replace(smallest, "t.csv", "'"+table+"'", 1)); err != nil || p.Name != "first.try" || p.Data.Path != table {
		t.Errorf("got %+v, %v", p, err)
	}
	if _, err := load(smallest + strings.Repeat("#", maxBytes)); err == nil || !strings.Contains(err.Error(), "over 4 MiB") {
		t.Errorf("an oversized plan gave %v", err)
	}
}

func TestTheManualHasEveryKeyAndValidExamples(t *testing.T) {
	page, err := os.ReadFile("../docs/plan.md")
	if err != nil {
		t.Fatal(err)
	}
	var walk func(key string, typ reflect.Type)
	walk = func(key string, typ reflect.Type) {
		for name, field := range schemaOf(typ).fields {
			if _, reads := schemaOf(reflect.TypeFor[Reading]()).fields[name]; reads && key != "data" {
				continue // described once
			}
			if field.Type.Kind() == reflect.Struct && shorthands[field.Type] == "" {
				walk(child(key, name), field.Type)
			} else if !strings.Contains(string(page), "`"+child(key, name)+"`") {
				t.Errorf("docs/plan.md lacks %s", child(key, name))
			}
		}
	}
	walk("", reflect.TypeFor[Plan]())
	examples := regexp.MustCompile("(?s)```yaml(.*?)```").FindAllSubmatch(page, -1)
	if len(examples) == 0 {
		t.Error("docs/plan.md has no example")
	}
	for _, example := range examples {
		mustParse(t, string(example[1]))
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{full, fullJSON, smallest + "split: &a {<<: *a}", smallest + "split: {train: 0.5}",
		"data: {label: “y”, files: [a, {train: b, test: c, rename: {1: x}, header: none}], labels: {path: l, footer: 0}}", "\xff\xfed\x00:\x00"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if _, err := Parse("plan.yaml", text); err != nil && !strings.HasPrefix(err.Error(), "plan.yaml") {
			t.Errorf("the error names no file: %v", err)
		}
	})
}
