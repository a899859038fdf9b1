package main_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func tandemIn(t *testing.T, dir string, args ...string) outcome {
	t.Helper()
	cmd := command(t, args...)
	cmd.Dir = dir
	return watch(t, cmd, func(string) {})
}

// sixtyRows puts a header above the rows that a function writes.
func sixtyRows(header string, row func(i int) string) string {
	for i := range 60 {
		header += "\n" + row(i)
	}
	return header + "\n"
}

func expectParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func TestInitGuessesAPlanThatPassesCheck(t *testing.T) {
	measures := func(i int) string { return fmt.Sprintf("%d,%d.5,%d", i%2, i%7, i%5) }
	sparse := func(i int) string { return fmt.Sprintf("%d %d:1 9:0.5", i%2, 1+i%7) }
	files := map[string]string{
		"trial.csv": sixtyRows("id,set,patient_id,Class,detail,note,seen,born,due,lab_a,lab_b,age", func(i int) string {
			return fmt.Sprintf("r%d,%s,%d,%c,%[4]c:%d,it was seen %[1]d times,2020-01-%02[6]d,%[6]d/03/1990,%[7]d/04/2021,%[8]s",
				i, []string{"Train", "train", "dev"}[i%3], i/3, "pq"[i%2], i%3, 1+i%28, 1+i%9, measures(i))
		}),
		"gaps.csv":   sixtyRows("n,label,x", func(i int) string { return fmt.Sprintf("%d,%s,%d", i, []string{"Cat", "cat", "dog", ""}[i%4], i%5) }),
		"rare.csv":   sixtyRows("target,a1,a2,b1,b2", func(i int) string { return fmt.Sprintf("%t,%s,%d", i%10 == 0, measures(i), i%3) }),
		"dna":        sixtyRows("1 1:1", sparse),
		"dna.t":      sixtyRows("0 12:1", sparse),
		"left.csv":   sixtyRows("id,class,x,y", func(i int) string { return fmt.Sprintf("%d,%s", i, measures(i)) }),
		"right.csv":  sixtyRows("ID,x", func(i int) string { return fmt.Sprintf("%d,%d", 59-i, i%3) }),
		"who1.csv":   sixtyRows("who,class,a", func(i int) string { return fmt.Sprintf("p%d,%d,%d", i, i%2, i%7) }),
		"who2.csv":   sixtyRows("Who,b", func(i int) string { return fmt.Sprintf("p%d,%d", 59-i, i%3) }),
		"prices.csv": sixtyRows("price,a,b,c", func(i int) string { return fmt.Sprintf("%d.5,%s", i*7%60, measures(i)) }),
		"X.csv":      sixtyRows("a,b,c", measures),
		"spaced.csv": sixtyRows("class a b", func(i int) string { return fmt.Sprintf("%s %d %d", []string{"0", "1", "1.0"}[i%3], i%7, i%5) }),
		"y.csv":      sixtyRows("class", func(i int) string { return fmt.Sprint(i % 3) }),
		"odd.csv":    sixtyRows("class;x;x;zip", func(i int) string { return fmt.Sprintf("%d;%d,5;-;0%d", i%2, i%7, i%4) }),
	}
	dir := t.TempDir()
	for name, text := range files {
		writeFile(t, dir, name, text)
	}
	for args, parts := range map[string][]string{
		"trial.csv": {
			"label: Class  # 2 classes: p (30), q (30)", "id: id", "- patient_id  # it seems", "- detail  # it spells out", "- due  # day or month",
			"column: set", "test: 0", "{text: note}", "{date: seen}", "{date: born, layout: DD/MM/YYYY}", `groups: ["lab_*"]`, "groups: [age]",
		},
		"gaps.csv":                 {"id: n", "similar_labels: merge", "unlabeled: drop  # no label in 15 rows"},
		"rare.csv":                 {`groups: ["a[0-9]*"]`, "strategies: [sffs]", "left to the defaults"},
		"dna":                      {"path: dna\n", "# test: dna.t"},
		"prices.csv --label price": {"target: price  # it holds 60 different numbers, so it is a number to predict"},
		"prices.csv --target c":    {"target: c  # numbers from 0 to 4"},
		"dna.t dna":                {"train: dna\n", "test: dna.t\n"},
		"left.csv right.csv":       {"joined by id", "prefix: right.", "{name: left}  # 2 columns", "dual-sffs]"},
		"X.csv y.csv":              {"joined by row order", "{name: X}  # 3 columns\nstrategies"},

		"spaced.csv --delimiter space":                                       {`delimiter: " "`, "similar_labels: merge"},
		"who1.csv who2.csv --id who":                                         {"joined by id", "id: who", "name: who2}\n"},
		"odd.csv --rename 3=z --exclude z --text zip --decimal , --footer 0": {"rename: {3: z}", "- z\n", "categories: zip", "footer: 0"},
	} {
		t.Run(args, func(t *testing.T) {
			plan := tandemIn(t, dir, strings.Fields("init "+args)...).expect(t, 0).stdout
			expectParts(t, plan, parts...)
			tandem(t, "check", writeFile(t, dir, "plan.yaml", plan), "--budget", "0").expect(t, 0)
		})
	}
	tandemIn(t, dir, "init", "who1.csv", "who2.csv").expect(t, 2, `"who" in who1.csv and "Who" in who2.csv hold the same values in different orders`, "--id")
	tandemIn(t, dir, "features", "trial.csv", "--out", "f.parquet").expect(t, 2, "tandem init trial.csv")
}

func TestInitSaysWhichFlagIsNeeded(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "a.csv", sixtyRows("outcome,dose", func(i int) string { return fmt.Sprintf("%c,%d.5", "pq"[i%2], i) }))
	writeFile(t, dir, "b.csv", "class,dose\np,1\nq,-\np,3\nq,4\n")
	writeFile(t, dir, "test.csv", "dose\n1\n")
	writeFile(t, dir, "short.csv", "class,dose\np,1,2\nq,3,4\n")
	writeFile(t, dir, "one.csv", "class,dose\np,1\np,2\n")
	for args, part := range map[string]string{
		"a.csv":                               "\n  outcome has 2 values: p, q\n",
		"a.csv --label dose --text dose":      "60 different values in 60 rows",
		"a.csv --target outcome":              "if it holds classes, name it in --label",
		"a.csv --target dose --label outcome": "keep one kind",
		"a.csv --label outcom":                `did you mean "outcome"?`,
		"a.csv test.csv --label outcome":      "tandem predict",
		"b.csv":                               `--missing "-" or --text "dose"`,
		"one.csv":                             `tandem: the label "class" is "p" in every row`,
		"short.csv":                           "--rename 1=row if it is the first or --rename 3=last",
		"absent.csv":                          "there is no file absent.csv",
		"a.csv --out b.csv":                   "nothing is overwritten",
	} {
		if got := tandemIn(t, dir, strings.Fields("init "+args)...).expect(t, 2, part); got.stdout != "" {
			t.Errorf("init %s printed %s", args, got.stdout)
		}
	}
}

func TestInitWritesPathsAsThePlanSeesThem(t *testing.T) {
	dir := filepath.Dir(writeJob(t, 90, 4, ""))
	must(t, os.Mkdir(filepath.Join(dir, "plans"), 0o700))
	tandemIn(t, dir, "init", "table.csv", "--out", "plans/first.yaml").expect(t, 0)
	expectParts(t, readFile(t, dir, "plans", "first.yaml"), `path: "../table.csv"`)
	writeFile(t, dir, "plans/first.yaml", readFile(t, dir, "plans", "first.yaml")+"defaults: paper\n")
	tandemIn(t, dir, "run", "plans/first.yaml", "--out", "results").expect(t, 0)
	expectParts(t, tandemIn(t, dir, "__complete", "predict", "results", "--run", "").stdout, "l2r-lr-dual/sffs\n")
}

func TestInitQuotesAnyName(t *testing.T) {
	views := [][]string{
		strings.Fields("*.a *.b *.c *.d *.e *.f *.g *.h *.i *.j"), {"[a]: #x", "[a]:\nseed: x"}, {"?\"'_1", "?\"'_2"},
		{"null", "1-2", "\x1b[2J", "“q”", "<<", "é.e\u0301", "[*].*"},
	}
	const label = "the: \"label\" #\u2028"
	var rows []byte
	for i := range 60 {
		row := map[string]any{label: []string{"a\n#", "- b"}[i%2], "{x}\n_id": fmt.Sprint("u", i/2)}
		for _, view := range views {
			for j, name := range view {
				row[name] = i * i % (j + 3)
			}
		}
		text, err := json.Marshal(row)
		must(t, err)
		rows = append(append(rows, text...), '\n')
	}
	dir := t.TempDir()
	plan := tandem(t, "init", writeFile(t, dir, "a #b.jsonl", string(rows)), "--label", label).expect(t, 0).stdout
	found := checkJSON(t, writeFile(t, dir, "plan.yaml", plan), "--budget", "0")
	sizes := map[string]int{}
	for _, view := range found.Views {
		sizes[view.Name] = len(view.Groups)
	}
	if want := `map[*:10 ?"':2 [a]:2 other:7]`; fmt.Sprint(sizes) != want || strings.Contains(plan, "\x1b") {
		t.Errorf("got the views %v, want %s, from:\n%s", sizes, want, plan)
	}
}
