package tablefile

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/table"
)

// The file spans several blocks, and the first word of "late" is not in the first.
func TestLongCSVIsReadAsEncodingCSVWroteIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", ",", `"`, "\n", " ", "é", strings.Repeat("long", 30)}
	records := [][]string{{"x", "c", "late"}}
	for row := range 20_000 {
		text, late := "<", "007"
		for range random.IntN(8) {
			text += pieces[random.IntN(len(pieces))]
		}
		if row > 9_000 {
			late = "word"
		}
		records = append(records, []string{strconv.Itoa(row), text + ">", late})
	}
	var file bytes.Buffer
	if err := csv.NewWriter(&file).WriteAll(records); err != nil {
		t.Fatal(err)
	}
	want := []string{"x number: ", "c text: ", "late text: "}
	for i := range want {
		var cells []string
		for _, record := range records[1:] {
			cells = append(cells, record[i])
		}
		want[i] += strings.Join(cells, "|")
	}
	for _, threads := range []int{1, 4} {
		expect(t, save(t, "long.csv", file.String()), Options{Threads: threads}, want...)
	}
}

func TestNumbersRoundAsStrconvDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 50_000 {
		text := fmt.Sprintf("%.*f", random.IntN(16), random.NormFloat64()*math.Pow10(random.IntN(12)-3))
		want, _ := strconv.ParseFloat(text, 64)
		if got, ok := parseCell([]byte(text)); !ok || math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%s was read as %v", text, got)
		}
	}
}

func TestKeysAreSortedAsStringsAre(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	values, distinct := make([]string, 5_000), map[string]bool{}
	for i := range values {
		values[i] = strings.Repeat("a", 1+random.IntN(80)) + strings.Repeat("\x00", random.IntN(3)) + strings.Repeat("é", random.IntN(3))
		distinct[values[i]] = true
	}
	c := table.NewTexts("c", values)
	if !slices.Equal(c.Keys, slices.Sorted(maps.Keys(distinct))) {
		t.Fatal("the keys are not the sorted values")
	}
	for row, want := range values {
		if got, _ := c.Text(row); got != want {
			t.Fatalf("row %d is %q, want %q", row, got, want)
		}
	}
}

func TestListsOfAnyLengthAreCountedAsAMapWould(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	var text strings.Builder
	counts := make([]map[string]float64, 80)
	for row := range counts {
		counts[row] = map[string]float64{}
		text.WriteString(`{"w": [null`)
		for range row {
			word := strconv.Itoa(random.IntN(200))
			counts[row][word]++
			fmt.Fprintf(&text, ",%q", word)
		}
		text.WriteString("]}\n")
	}
	rows := make([]string, len(counts))
	for row, count := range counts {
		for _, word := range slices.Sorted(maps.Keys(count)) {
			rows[row] = strings.TrimSpace(fmt.Sprintf("%s %s=%v", rows[row], word, count[word]))
		}
	}
	expect(t, save(t, "a.jsonl", text.String()), Options{}, "w bag: "+strings.Join(rows, "|"))
}
