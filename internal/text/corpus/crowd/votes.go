package crowd

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/tandem-fs/tandem/internal/data/table"
)

// Options say how to read a file of votes.
type Options struct {
	Columns
	// Spellings is merge or keep, or empty to merge where that is safe and refuse elsewhere.
	Spellings string
	// Repeats is first or last: the vote that counts of a judge whose votes on an item differ.
	// Empty refuses such votes.
	Repeats string
}

// Votes are the contents of a file of votes.
type Votes struct {
	// Items come in the order of their first rows. Each has at most one vote of a judge.
	Items []Item
	// Repeats counts the rows of judges who had voted on the item before, and Skipped those without a vote.
	Repeats, Skipped int
	// Respelled maps each label that was given another spelling to that one.
	Respelled map[string]string
}

// Read reads a table of items, judges and labels, and perhaps categories.
func Read(ctx context.Context, path string, settings table.Settings, opts Options) (*Votes, error) {
	noVote := settings.Missing
	settings.Missing = nil // or those words could not be told from an empty cell
	s, err := readSheet(ctx, path, opts.Columns, settings)
	if err != nil {
		return nil, err
	}
	s.clearLabels(func(label string) bool { return slices.Contains(noVote, label) })
	written := s.labels
	if opts.Spellings != "keep" {
		if err := s.checkMarks(); err != nil {
			return nil, err
		}
		s.clearLabels(table.MarksMissing)
		if err := s.mergeSpellings(opts.Spellings == "merge"); err != nil {
			return nil, err
		}
	}
	votes, err := s.votes(opts.Repeats)
	if err != nil {
		return nil, err
	}
	for row, label := range s.labels {
		if label != written[row] {
			votes.Respelled[written[row]] = label
		}
	}
	return votes, nil
}

// votes gathers the rows by item. A judge's vote has the place of the first that the judge gave.
func (s *sheet) votes(repeats string) (*Votes, error) {
	votes := &Votes{Respelled: map[string]string{}}
	itemAt, voteAt := map[string]int{}, map[[2]string]int{}
	for row, id := range s.items {
		judge, label, category := s.judges[row], s.labels[row], s.categories[row]
		if _, known := itemAt[id]; !known {
			itemAt[id] = len(votes.Items)
			votes.Items = append(votes.Items, Item{ID: id, Category: category})
		}
		item := &votes.Items[itemAt[id]]
		if category != item.Category {
			return nil, fmt.Errorf("%s: item %q is in the category %q here and %q above; give it one",
				s.place(row), id, category, item.Category)
		}
		earlier, voted := voteAt[[2]string{id, judge}]
		switch {
		case label == "":
			votes.Skipped++
		case !voted:
			voteAt[[2]string{id, judge}] = len(item.Votes)
			item.Votes = append(item.Votes, label)
		case label != item.Votes[earlier] && repeats == "":
			return nil, fmt.Errorf("%s: judge %.60q gives item %.60q the label %.60q here and %.60q above; "+
				"a judge counts once, so give --repeats first or --repeats last",
				s.place(row), judge, id, label, item.Votes[earlier])
		default:
			votes.Repeats++
			if repeats == "last" {
				item.Votes[earlier] = label
			}
		}
	}
	return votes, nil
}

// WriteCSV writes the columns item, label, judges and status.
func WriteCSV(w io.Writer, verdicts []Verdict) error {
	rows := [][]string{{"item", "label", "judges", "status"}}
	for _, v := range verdicts {
		rows = append(rows, []string{
			table.SpreadsheetText(v.Item), table.SpreadsheetText(v.Label), strconv.Itoa(v.Judges), string(v.Status),
		})
	}
	return csv.NewWriter(w).WriteAll(rows)
}
