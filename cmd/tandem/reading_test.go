package main_test

import (
	"fmt"
	"path/filepath"
	"testing"
)

func TestAdviceNamesFlagsAndKeepsTheUsersWords(t *testing.T) {
	dir := t.TempDir()
	rows := func(third string) string {
		return sixtyRows("class,my data.header", func(i int) string {
			if i == 2 {
				return "p," + third
			}
			return fmt.Sprintf("%c,%d", "pq"[i%2], i%2*5+i%3)
		})
	}
	writeFile(t, dir, "good.csv", rows("1"))
	writeFile(t, dir, "data.sheet.csv", rows("see data.footer: 1"))
	const settings = ", label: class}\nlearners: [multinomial-nb]\nstrategies: [all]\n"
	writeFile(t, dir, "good.yaml", "data: {path: good.csv"+settings)
	writeFile(t, dir, "bad.yaml", "data: {path: data.sheet.csv"+settings)
	tandemIn(t, dir, "run", "good.yaml", "--out", "results").expect(t, 0)

	const (
		problem = `data.sheet.csv line 4, column "my data.header": "see data.footer: 1" is not a number`
		flag    = `set --missing "see data.footer: 1"`
	)
	tandemIn(t, dir, "check", "bad.yaml").expect(t, 2, problem, `set data.missing: ["see data.footer: 1"]`)
	tandemIn(t, dir, "init", "data.sheet.csv").expect(t, 2, problem, flag+` or --text "my data.header"`)
	for _, command := range []string{"predict", "transform"} {
		tandemIn(t, dir, command, "results", "data.sheet.csv").expect(t, 2, problem, flag)
		absent := filepath.Join(dir, "new data.format.csv")
		tandemIn(t, dir, command, "results", absent).expect(t, 2, absent)
	}

	writeFile(t, dir, "short.csv", "x\n1\n")
	tandemIn(t, dir, "init", "good.csv", "short.csv").expect(t, 2,
		"tandem: short.csv has 1 rows", "--id; if they are splits, put train and test in their names")
}
