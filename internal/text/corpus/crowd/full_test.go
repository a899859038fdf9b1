//go:build full

package crowd

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/table"
)

// majority gives a tie to the label that came first.
func majority(votes []string) string {
	counts := map[string]int{}
	for _, vote := range votes {
		counts[vote]++
	}
	return slices.MaxFunc(votes, func(a, b string) int { return counts[a] - counts[b] })
}

// allVotes returns each item's votes, repeated ones too.
func allVotes(t *testing.T, path string) map[string][]string {
	s, err := readSheet(t.Context(), path, Columns{}, table.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	all := map[string][]string{}
	for row, item := range s.items {
		all[item] = append(all[item], s.labels[row])
	}
	return all
}

// TestRealVotes also keeps the manual's figures true.
func TestRealVotes(t *testing.T) {
	dir := filepath.Join(os.Getenv("TANDEM_TESTDATA"), "data", "crowd")
	votes, err := Read(t.Context(), filepath.Join(dir, "votes.csv"), table.Settings{}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	gold, err := os.ReadFile(filepath.Join(dir, "gold.csv"))
	if err != nil {
		t.Fatal(err)
	}
	manual, err := os.ReadFile("../../../../docs/performance.md")
	if err != nil {
		t.Error(err)
	}
	all := allVotes(t, filepath.Join(dir, "votes.csv"))
	for name, method := range map[string]func(Item) (string, int){
		"The stopping rule":     func(item Item) (string, int) { v := agreeWithTable(t, item); return v.Label, v.Judges },
		"Majority of all votes": func(item Item) (string, int) { return majority(all[item.ID]), len(all[item.ID]) },
	} {
		right, used, items := 0, 0, float64(len(votes.Items))
		for _, item := range votes.Items {
			label, judges := method(item)
			used += judges
			if slices.Contains(strings.Fields(string(gold)), item.ID+","+label) {
				right++
			}
		}
		row := fmt.Sprintf("| %s | %.1f%% | %d | %.2f |", name, 100*float64(right)/items, used, float64(used)/items)
		if !strings.Contains(string(manual), row) {
			t.Errorf("docs/performance.md lacks the row %s", row)
		}
	}
}
