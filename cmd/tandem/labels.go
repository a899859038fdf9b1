package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem-fs/tandem/internal/text/corpus/crowd"
)

type labelsFlags struct {
	rule    crowd.Rule
	votes   crowd.Options
	merge   []string
	json    bool
	reading readingFlags
}

func newLabelsCommand() *cobra.Command {
	var flags labelsFlags
	cmd := &cobra.Command{
		Use:   "labels VOTES",
		Short: "Turn judges' votes into labels",
		Long: "Turn judges' votes into labels.\n\n" +
			"VOTES has the columns item, judge and label, and perhaps category, in order of arrival.\n" +
			"A judge counts once for an item, and Spam and spam are one label.\n" +
			"An item is decided once its top label leads by c·√t − epsilon·t after t votes.",
		Example: "  tandem labels votes.csv > labels.csv\n" +
			"  tandem labels batch.csv --item HITId --judge WorkerId --label Answer.choice\n" +
			"  tandem labels votes.csv --merge anchored=periodic,spiky,multiple-spiky,drift",
		Args: exactly(1, "a file of votes"),
		RunE: func(cmd *cobra.Command, args []string) error { return labelItems(cmd, args[0], flags) },
	}
	cmd.Flags().StringVar(&flags.votes.Item, "item", "item", "find what was judged in `COLUMN`")
	cmd.Flags().StringVar(&flags.votes.Judge, "judge", "judge", "find who judged it in `COLUMN`")
	cmd.Flags().StringVar(&flags.votes.Label, "label", "label", "find the vote in `COLUMN`")
	cmd.Flags().StringVar(&flags.votes.Category, "category", "",
		"summarize by the items' `COLUMN` (default: category, if there is one)")
	cmd.Flags().StringVar(&flags.votes.Repeats, "repeats", "",
		"count the `first|last` of a judge's differing votes on an item (default: refuse them)")
	cmd.Flags().StringVar(&flags.votes.Spellings, "spellings", "",
		"`merge|keep` all words that differ only in case or spacing (default: merge, but refuse items in two cases)")
	cmd.Flags().Float64Var(&flags.rule.C, "c", crowd.Paper.C, "ask for a lead that grows with this `NUMBER`")
	cmd.Flags().Float64Var(&flags.rule.Epsilon, "epsilon", crowd.Paper.Epsilon,
		"lower that lead by this `NUMBER` with each vote")
	cmd.Flags().IntVar(&flags.rule.MaxJudges, "max-judges", crowd.Paper.MaxJudges, "draw a label after `N` votes")
	cmd.Flags().BoolVar(&flags.rule.Randomized, "randomized", false, "round the lead at random, and not always up")
	cmd.Flags().Uint64Var(&flags.rule.Seed, "seed", crowd.Paper.Seed, "seed the draws with `N`")
	cmd.Flags().StringArrayVar(&flags.merge, "merge", nil,
		"also summarize with `NAME=LABEL,…` as one label; repeat it for more")
	cmd.Flags().BoolVar(&flags.json, "json", false, "print the labels and the summary as JSON")
	flags.reading.addTo(cmd)
	return cmd
}

func (f labelsFlags) check() error {
	switch r := f.rule; {
	case !(r.C > 0 && r.Epsilon >= 0 && r.MaxJudges >= 2):
		return errors.New("give a --c above 0, an --epsilon of 0 or more, and --max-judges of 2 or more")
	case !slices.Contains([]string{"", "first", "last"}, f.votes.Repeats):
		return fmt.Errorf("--repeats is %q; give first or last", f.votes.Repeats)
	case !slices.Contains([]string{"", "merge", "keep"}, f.votes.Spellings):
		return fmt.Errorf("--spellings is %q; give merge or keep", f.votes.Spellings)
	}
	return nil
}

func labelItems(cmd *cobra.Command, path string, flags labelsFlags) error {
	if err := flags.check(); err != nil {
		return usageError(err)
	}
	settings, err := flags.reading.settings()
	if err != nil {
		return usageError(err)
	}
	votes, err := crowd.Read(cmd.Context(), path, settings, flags.votes)
	if err != nil {
		return usageError(withReadingFlags(err))
	}
	merge, err := parseMerges(flags.merge, votes)
	if err != nil {
		return usageError(err)
	}
	noteCleaning(cmd, votes)
	verdicts := make([]crowd.Verdict, len(votes.Items))
	for i, item := range votes.Items {
		verdicts[i] = flags.rule.Judge(item)
	}
	summaries := crowd.Summarize(verdicts, merge)
	if flags.json {
		return printJSON(cmd.OutOrStdout(), map[string]any{"items": verdicts, "summary": summaries})
	}
	if err := crowd.WriteCSV(cmd.OutOrStdout(), verdicts); err != nil {
		return err
	}
	cmd.PrintErrln(tabulateVerdicts(summaries))
	return nil
}

// noteCleaning says how the votes that count differ from the file's rows.
func noteCleaning(cmd *cobra.Command, votes *crowd.Votes) {
	if votes.Repeats > 0 {
		cmd.PrintErrf("Further votes of a judge on an item, which add nothing to its count: %d\n", votes.Repeats)
	}
	if votes.Skipped > 0 {
		cmd.PrintErrf("Rows whose label is a missing value, which are no votes: %d\n", votes.Skipped)
	}
	for _, label := range slices.Sorted(maps.Keys(votes.Respelled)) {
		cmd.PrintErrf("The label %.60q counts as %.60q.\n", label, votes.Respelled[label])
	}
}

func parseMerges(merges []string, votes *crowd.Votes) (map[string]string, error) {
	names := map[string]string{}
	for _, merge := range merges {
		name, labels, _ := strings.Cut(merge, "=")
		if name == "" || labels == "" {
			return nil, fmt.Errorf("--merge %q: write a name and its labels, as in anchored=periodic,spiky", merge)
		}
		for label := range strings.SplitSeq(labels, ",") {
			label = cmp.Or(votes.Respelled[label], label)
			hasVote := func(item crowd.Item) bool { return slices.Contains(item.Votes, label) }
			if !slices.ContainsFunc(votes.Items, hasVote) {
				return nil, fmt.Errorf("--merge %q: no vote is for %q; check its spelling, or leave it out",
					merge, label)
			}
			if names[label] != "" && names[label] != name {
				return nil, fmt.Errorf("--merge names %q twice; keep one", label)
			}
			names[label] = name
		}
	}
	return names, nil
}

func tabulateVerdicts(summaries []crowd.Summary) string {
	effort := [][]string{{"CATEGORY", "ITEMS", "OPEN", "JUDGES", "DRAWN"}}
	for _, s := range summaries {
		effort = append(effort, []string{
			categoryOf(s), strconv.Itoa(s.Items), strconv.Itoa(s.Open), fmt.Sprintf("%.2f", s.Judges),
			asPercent(s.Drawn),
		})
	}
	labels := func(s crowd.Summary) crowd.Distribution { return s.Labels }
	tables := [][][]string{effort, shareTable("LABELS", summaries, labels)}
	if summaries[0].Merged != nil {
		merged := func(s crowd.Summary) crowd.Distribution { return *s.Merged }
		tables = append(tables, shareTable("MERGED", summaries, merged))
	}
	return tabulate(tables...)
}

func shareTable(title string, summaries []crowd.Summary, of func(crowd.Summary) crowd.Distribution) [][]string {
	labels := slices.Sorted(maps.Keys(of(summaries[len(summaries)-1]).Shares))
	rows := [][]string{slices.Concat([]string{title}, labels, []string{"ENTROPY"})}
	for _, s := range summaries {
		row := []string{categoryOf(s)}
		for _, label := range labels {
			row = append(row, asPercent(of(s).Shares[label]))
		}
		rows = append(rows, append(row, fmt.Sprintf("%.3f", of(s).Entropy)))
	}
	return rows
}

func categoryOf(s crowd.Summary) string { return cmp.Or(s.Category, "(all)") }

func asPercent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }
