package summary

import (
	"fmt"
	"math"
	"strconv"

	"github.com/dustin/go-humanize"

	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// quality gives a figure that anyone can picture, and then the job's own metric.
func (b best) quality() Answer {
	a := Answer{Question: "How well does it predict?"}
	own := b.final(&b.Splits)
	everyday, verb, amount, when := metric.Accuracy, "is right", percent, "of the time"
	if b.job.IsRegression() {
		everyday, verb, amount, when = metric.MAE, "misses by", roughly, "on average"
	}
	rows, which := b.judgingRows()
	short := fmt.Sprintf("%s, the model %s %s %s", rows, verb, amount(own.Of(everyday)), when)
	if guess := b.final(b.job.Baseline); guess != nil {
		short += fmt.Sprintf("; guessing %s %s", verb, amount(guess.Of(everyday)))
	}
	a.say("%s.", short)
	a.say("%s", which)
	if class, recall := b.neglectedClass(own); class != "" {
		a.say("Of the rows of the class %s, though, it finds only %s.", class, percent(recall))
	}
	if searcher := b.Searcher(); b.Test == nil && searcher != "" {
		a.say("These figures are of %s, a quicker model that searched in its place.", searcher)
	}
	a.say("The job's own score is %s, here %s. %s",
		b.metric.Title, result.FormatScore(own.Of(b.metric.Name)), direction(b.metric))
	if meaning, ok := metricMeanings[b.metric.Name]; ok {
		a.say("It is %s.", meaning)
	}
	if b.Test == nil && b.HeldOut() != nil {
		a.say("On held-out rows, which each search was kept from seeing, it is %s.", result.FormatScore(*b.HeldOut()))
	}
	return a
}

// neglectedClass returns the largest class that the model finds far less often than its accuracy suggests, if any.
func (b best) neglectedClass(overall *result.Figures) (name string, recall float64) {
	const gap, fewestRows = 0.25, 10
	most := fewestRows - 1
	for class, part := range b.classes {
		if part.Rows > most && part.Accuracy < overall.Of(metric.Accuracy)-gap && len(b.kept) > 0 {
			name, recall, most = b.details.Data.Classes[class], part.Accuracy, part.Rows
		}
	}
	return name, recall
}

// judgingRows returns the start of a sentence about the rows that judge the best run, and a sentence on which they are.
func (b best) judgingRows() (on, which string) {
	switch {
	case b.Test == nil && !b.Selects():
		return "On the validation rows", "Those did not train it, but any choice among models goes by them."
	case b.Test == nil:
		return "On the rows that chose it", "Those are the validation rows, which steered the search and so flatter it."
	}
	rows := comma(b.Test.Rows) + " test rows"
	if b.details.Plan.Split.Repeats > 1 { // which may test a row several times
		rows = comma(b.Test.Rows) + " predictions of test rows"
	}
	switch {
	case b.Copies > 0:
		return "On the test rows", "Those are " + rows + ", with the copies among them."
	case len(b.Trials) > 0: // the last search, which made the selection, has seen them
		return "On unseen rows", "Those are " + rows + ", each set aside while its model was chosen and trained."
	}
	return "On unseen rows", "Those are " + rows + ", which had no say in any choice."
}

// final returns the figures on the rows that judge the best run. It is nil if there are none.
func (b best) final(s *result.Splits) *result.Figures {
	switch {
	case s == nil:
		return nil
	case b.Test != nil:
		return s.Test
	}
	return &s.Validation
}

// roughly gives an amount with no more digits than a reader takes in.
func roughly(x float64) string {
	if 100 <= x && x < 1e12 {
		return humanize.Commaf(math.Round(x))
	}
	return strconv.FormatFloat(x, 'g', 3, 64)
}

// percent never rounds up to 100%, which would claim that the model makes no mistake.
func percent(share float64) string {
	if share == 1 {
		return "100%"
	}
	return fmt.Sprintf("%.1f%%", math.Min(100*share, 99.9))
}

func (b best) certainty() Answer {
	a := Answer{Question: "How sure is that?"}
	switch {
	case b.TestWithheld:
		a.say("There are no test figures: the time budget ran out before all the searches behind them had ended.")
		a.say("Raise search.time_budget, or use one split.")
	case b.Test == nil:
		a.say("There are no test rows to check these figures, so expect worse on new rows.")
		a.say("Set split.test_folds to test every row in turn.")
	case b.OverBaseline == nil && b.Copies > 0:
		a.say("Too few test rows without a copy are left to test anything: keep copies on one side of the split.")
	case b.OverBaseline == nil:
		a.say("The test rows all belong together, and one such unit is too few for an interval or a test.")
	case b.tooFewUnits():
		a.say("The test rows are only %d units (sets of rows that belong together), too few to show any difference.",
			b.Test.Units)
		a.say("Set split.test_folds, which tests every unit.")
	default:
		b.explainTests(&a)
	}
	b.explainFolds(&a)
	if split := b.details.Plan.Split; split.SampleOnly && len(split.Sizes) > 0 {
		last := split.Sizes[len(split.Sizes)-1]
		a.say("All these models learnt from a random sample of %s rows, and might do better with more.",
			comma(last.Train+last.Validation))
	}
	if len(b.job.Warnings) > 0 || len(b.job.Caveats()) > 0 {
		a.say("Read the warnings below too.")
	}
	return a
}

// fewestUnits is the least that can show anything. Six all fall on one side by chance once in 32 times,
// and a run shares the level with its model of all groups.
const fewestUnits = 7

func (b best) tooFewUnits() bool { return b.unskilled() && b.Test.Units < fewestUnits }

// unskilled reports whether the run was tested against chance, and did not stand out.
func (b best) unskilled() bool { return b.OverChance != nil && !b.OverChance.Significant() }

func (b best) explainTests(a *Answer) {
	if interval, ok := b.Test.Intervals[b.metric.Name]; ok && b.Copies == 0 {
		a.say("On many more such rows, the %s would likely be %s to %s (the 95%% interval).",
			b.metric.Title, result.FormatScore(interval.Low), result.FormatScore(interval.High))
	}
	if b.Copies > 0 {
		a.say("What is clearly better or worse was judged on the test rows without a copy alone.")
	}
	a.say("“Clearly” means a gap that luck alone would give less than one time in twenty.")
}

// explainFolds says how far searches on other rows agree with the selection.
func (b best) explainFolds(a *Answer) {
	switch n := len(b.Trials); {
	case n > 0 && !b.Selects():
		a.say("The test figures pool %d models, each tested on rows that it had not seen.", n)
	case n > 0:
		a.say("The test figures pool %d searches, each tested on rows that it had not seen. "+
			"One more made this selection.", n)
	}
	shares := b.sharesOfSearches()
	if len(shares) == 0 || len(b.Experts) > 0 {
		return
	}
	var rare []string
	always := 0
	for _, name := range b.kept {
		if shares[name] == 1 {
			always++
		} else if shares[name] < 0.5 {
			rare = append(rare, name)
		}
	}
	agreed := fmt.Sprintf("%s of these %s", comma(always), b.some(len(b.kept)))
	switch {
	case len(b.kept) == 1 && always == 1:
		agreed = "this " + b.noun()
	case always == len(b.kept):
		agreed = "all these " + b.noun() + "s"
	}
	if always > 0 {
		a.say("Searches on other parts of the rows kept %s every time.", agreed)
	}
	switch {
	case rare != nil && always > 0:
		a.say("Under half of them kept %s, which may be luck.", series(rare))
	case rare != nil:
		a.say("Under half of the searches on other parts of the rows kept %s, which may be luck.", series(rare))
	}
}

// sharesOfSearches has, for each kept group, the share of the searches on other rows that selected it too.
func (b best) sharesOfSearches() map[string]float64 {
	shares := map[string]float64{}
	if b.Stability != nil && len(b.kept) > 0 {
		shares[b.kept[0]] = 0 // the searches may have selected nothing
		for _, f := range b.Stability.Groups {
			shares[f.Group] = f.Share
		}
	}
	for _, w := range b.Worth {
		if w.Chosen != nil {
			shares[w.Group] = max(shares[w.Group], *w.Chosen)
		}
	}
	return shares
}
