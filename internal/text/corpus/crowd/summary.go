package crowd

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
)

// A Summary describes the verdicts of one category, or of all.
type Summary struct {
	// Category is empty for all items together.
	Category string `json:"category"`
	Items    int    `json:"items"`
	Open     int    `json:"open"`
	// Judges is the mean over the items with a label, drawn ones too. Drawn is a share of those items.
	Judges float64       `json:"mean_judges"`
	Drawn  float64       `json:"share_drawn"`
	Labels Distribution  `json:"labels"`
	Merged *Distribution `json:"merged,omitempty"`
}

// A Distribution is each label's share, and their entropy in bits.
type Distribution struct {
	Shares  map[string]float64 `json:"shares"`
	Entropy float64            `json:"entropy"`
}

// Summarize describes each category, by name, and then all items. Merge gives some labels a
// wider name, or is empty.
func Summarize(verdicts []Verdict, merge map[string]string) (summaries []Summary) {
	categories := map[string][]Verdict{}
	for _, v := range verdicts {
		if v.Category != "" {
			categories[v.Category] = append(categories[v.Category], v)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(categories)) {
		summaries = append(summaries, summarize(name, categories[name], merge))
	}
	return append(summaries, summarize("", verdicts, merge))
}

func summarize(category string, verdicts []Verdict, merge map[string]string) Summary {
	s := Summary{Category: category, Items: len(verdicts)}
	labels := map[string]float64{}
	merged := map[string]float64{}
	for _, v := range verdicts {
		if v.Status == Open {
			s.Open++
			continue
		}
		if v.Status == Drawn {
			s.Drawn++
		}
		s.Judges += float64(v.Judges)
		labels[v.Label]++
		merged[cmp.Or(merge[v.Label], v.Label)]++
	}
	labelled := float64(max(s.Items-s.Open, 1))
	s.Judges /= labelled
	s.Drawn /= labelled
	s.Labels = distribution(labels, labelled)
	if len(merge) > 0 {
		s.Merged = new(distribution(merged, labelled))
	}
	return s
}

func distribution(counts map[string]float64, total float64) Distribution {
	d := Distribution{Shares: map[string]float64{}}
	for _, label := range slices.Sorted(maps.Keys(counts)) {
		share := counts[label] / total
		d.Shares[label] = share
		d.Entropy -= share * numeric.Log(share) / math.Ln2
	}
	return d
}
