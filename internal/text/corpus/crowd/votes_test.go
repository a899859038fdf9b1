package crowd

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/table"
)

// read returns each item with its votes, or the error. A semicolon ends a row.
func read(t *testing.T, rows string, opts Options, missing ...string) string {
	path := filepath.Join(t.TempDir(), "votes.csv")
	if err := os.WriteFile(path, []byte(strings.ReplaceAll(rows, ";", "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	votes, err := Read(t.Context(), path, table.Settings{Missing: missing}, opts)
	if err != nil {
		return "refused: " + err.Error()
	}
	var items []string
	for _, item := range votes.Items {
		items = append(items, fmt.Sprint(item.ID, item.Category, item.Votes))
	}
	return strings.Join(items, " ")
}

// expect takes a want that starts with ! as part of a refusal.
func expect(t *testing.T, got, want string) {
	t.Helper()
	part, refusal := strings.CutPrefix(want, "!")
	if refusal && !strings.Contains(got, part) || !refusal && got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

const header = "item,judge,label;"

func TestAJudgeCountsOnceForAnItem(t *testing.T) {
	const changed = "x,1,cat;x,2,cat;x,1,dog"
	for _, c := range []struct{ rows, repeats, want string }{
		{"x,1,cat;x,1,cat;y,1,cat;x,2,dog", "", "x[cat dog] y[cat]"},
		{"x,Jo Li,cat;x,jo\u00a0li,Cat;x,7,dog;x,7.0,dog;x,007,dog", "", "x[cat dog dog]"},
		{changed, "", `!line 4: judge "1" gives item "x" the label "dog" here and "cat" above`},
		{changed, "first", "x[cat cat]"},
		{changed, "last", "x[dog cat]"},
	} {
		expect(t, read(t, header+c.rows, Options{Repeats: c.repeats}), c.want)
	}
}

func TestSpellingsOfOneThingAreOne(t *testing.T) {
	for _, c := range []struct{ rows, spellings, want string }{
		{"x,1,Cat;x,2,cat;x,3,CAT.;x,4,ｃat;y,1,cat", "", "x[cat cat cat cat] y[cat]"},
		{"x,1,café;x,2,cafe\u0301;x,3,cafe", "", "x[café café cafe]"},
		{"x,1,1;x,2,1.0;x,3,-1;x,4,1.5", "", "x[1 1 -1 1.5]"},
		{"x,1,cat;x\u200b,2,\x1b[31mcat\x1b[0m;x,3,cat\x00", "", "x[cat cat cat]"},
		{"x,1,AA;x,2,Aa", "keep", "x[AA Aa]"},
		{"7,1,a;7.0,2,a;1.1,1,a;1.10,1,a;p 1,1,a;p  1,2,a", "", "7[a a] 1.1[a] 1.10[a] p 1[a a]"},
		{"aB,1,a;Ab,2,a", "", `!line 3: the item "Ab" differs from "aB" only in case`},
		{"aB,1,a;Ab,2,a", "merge", "aB[a a]"},
		{"aB,1,a;Ab,2,a", "keep", "aB[a] Ab[a]"},
	} {
		expect(t, read(t, header+c.rows, Options{Spellings: c.spellings}), c.want)
	}
	expect(t, read(t, "item,judge,label,category;x,1,a,Pets;x,2,a,pets", Options{}), "xPets[a a]")
}

func TestAMissingLabelIsNoVote(t *testing.T) {
	const regions = header + "x,1,NA;x,2,EU"
	expect(t, read(t, header+"x,1,NA;x,2,NULL;y,1,NA;y,1,cat;y,2,skip", Options{}, "skip"), "x[] y[cat]")
	expect(t, read(t, regions, Options{}), "!line 2: the label NA stands among")
	expect(t, read(t, regions, Options{}, "NA"), "x[EU]")
	expect(t, read(t, regions, Options{Spellings: "keep"}), "x[NA EU]")
	expect(t, read(t, header+"x,NA,cat;x,NA,cat", Options{}), `!line 2: "NA" may mean`)
}

func TestColumnsAreNamed(t *testing.T) {
	const rows = "Task,worker,category,topic;x,1,cat,T"
	for columns, want := range map[Columns]string{
		{"task", "worker", "category", ""}:      "x[cat]",
		{"task", "worker", "category", "topic"}: "xT[cat]",
		{"task", "worker", "category", "theme"}: `!no column "theme"; give --category one of`,
		{"task", "task", "category", ""}:        "!name one column",
		{}:                                      `!no column "label"; give --label one of: Task, worker, category, topic`,
	} {
		expect(t, read(t, rows, Options{Columns: columns}), want)
	}
}
