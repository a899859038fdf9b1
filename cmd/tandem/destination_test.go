package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOutLeavesNeighbouringFilesAlone(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "rows.csv", sixtyRows("class,title", func(i int) string {
		return fmt.Sprintf("%c,%s it?", "pq"[i%2], []string{"Where is", "Who was"}[i%2])
	}))
	writeFile(t, dir, "plan.yaml", "data: {path: rows.csv, label: class}\nlearners: [multinomial-nb]\n"+
		"strategies: [all]\nfeatures: [{text: title, families: [words]}]\n")
	tandemIn(t, dir, "run", "plan.yaml", "--out", "results", "--feature-cache", "off").expect(t, 0)
	site := filepath.Join(dir, "coffee")
	must(t, os.Mkdir(site, 0o700))
	writeFile(t, site, "Users.xml", "<users></users>")
	writeFile(t, site, "Posts.xml",
		`<posts><row Id="1" PostTypeId="1" CreationDate="2020-01-01T00:00:00.000" Title="Why?" Body="So." /></posts>`)

	for command, name := range map[string]string{
		"predict results rows.csv":               "x.csv",
		"transform results rows.csv":             "x.jsonl",
		"features plan.yaml --feature-cache off": "x.parquet",
		"import stackexchange coffee":            "x.jsonl",
	} {
		folder := t.TempDir()
		neighbours := []string{name + ".part", name + ".draft"}
		for _, neighbour := range neighbours {
			writeFile(t, folder, neighbour, "mine")
		}
		tandemIn(t, dir, append(strings.Fields(command), "--out", filepath.Join(folder, name))...).expect(t, 0)
		for _, neighbour := range neighbours {
			if got := readFile(t, folder, neighbour); got != "mine" {
				t.Errorf("%s left %q in %s", command, got, neighbour)
			}
		}
		entries, err := os.ReadDir(folder)
		must(t, err)
		if len(entries) != len(neighbours)+1 || readFile(t, folder, name) == "" {
			t.Errorf("%s left the files %v", command, entries)
		}
	}
}
