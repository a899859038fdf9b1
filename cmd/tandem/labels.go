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
			"An item is decided once its top label leads by c·√t − epsilon·t after t votes.",
		Example: "  tandem labels votes.csv > labels.csv\n" +
			"  tandem labels votes.csv --merge anchored=periodic,spiky,multiple-spiky,drift",
		Args: exactly(1, "a file of votes"),
		RunE: func(cmd *cobra.Command, args []string) error { return labelItems(cmd, args[0], flags) },
	}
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

func labelItems(cmd *cobra.Command, path string, flags labelsFlags) error {
	if r := flags.rule; !(r.C > 0 && r.Epsilon >= 0 && r.MaxJudges >= 2) {
		return usageError(errors.New("give a --c above 0, an --epsilon of 0 or more, and --max-judges of 2 or more"))
	}
	settings, err := flags.reading.settings()
	if err != nil {
		return usageError(err)
	}
	votes, err := crowd.Read(cmd.Context(), path, settings)
	if err != nil {
		return usageError(withReadingFlags(err))
	}
	merge, err := parseMerges(flags.merge, votes.Items)
	if err != nil {
		return usageError(err)
	}
	if votes.Repeats > 0 {
		cmd.PrintErrf("warning: votes by a judge who had already voted on the item: %d; they count like the others\n",
			votes.Repeats)
	}
	if one, other, found := votes.Lookalikes(); found {
		cmd.PrintErrf("warning: %.60q and %.60q count as two labels; if they are one, spell them alike\n", one, other)
	}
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

func parseMerges(merges []string, items []crowd.Item) (map[string]string, error) {
	names := map[string]string{}
	for _, merge := range merges {
		name, labels, _ := strings.Cut(merge, "=")
		if name == "" || labels == "" {
			return nil, fmt.Errorf("--merge %q: write a name and its labels, as in anchored=periodic,spiky", merge)
		}
		for label := range strings.SplitSeq(labels, ",") {
			if !slices.ContainsFunc(items, func(item crowd.Item) bool { return slices.Contains(item.Votes, label) }) {
				return nil, fmt.Errorf("--merge %q: no vote is for %q; check its spelling, or leave it out",
					merge, label)
			}
			if names[label] != "" {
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
