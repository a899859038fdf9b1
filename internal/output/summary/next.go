package summary

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/output/jobdir"
)

// A Place says where a job's files are, seen from where its reader types commands.
type Place struct {
	// Folder is the job's. If it is empty, the reader is in it.
	Folder string
	// Fetch, if the job is still on a cluster, is the command that makes the Folder.
	Fetch string
	// Table is the file that the job read, if that is known, has the label, and needs no flags to be read again.
	Table string
}

// OnCluster is the place of a cluster's job that is to be fetched into a folder. Flags say how to reach the cluster,
// each after a space.
func OnCluster(id, folder, flags string) Place {
	return Place{Folder: folder, Fetch: "tandem fetch " + id + " --out " + pathWord(folder) + flags}
}

// A Command is one that the reader may want next, or a line for the plan.
type Command struct{ Purpose, Line string }

// NextQuestion heads the commands.
const NextQuestion = "What to run next"

// Next returns the commands that put a finished job to use.
func Next(r *result.Result, details *result.Details, at Place) (commands []Command) {
	index, err := r.Find("")
	if err != nil {
		return nil
	}
	b := newBest(r, details, index)
	if at.Fetch != "" {
		commands = append(commands, Command{"Fetch the model and the report from the cluster", at.Fetch})
	}
	if len(b.kept) == 0 { // its model only guesses
		return commands
	}
	rows := at.folder() + " " + pathWord(cmp.Or(at.Table, "new.csv"))
	predict := "Predict new rows, once they are in a file new.csv"
	transform := "Write only the kept columns of those rows"
	keep := ""
	if at.Table != "" {
		predict = "Predict rows (for new ones, name their file in place of the table)"
		transform = "Write the table with only the kept columns"
		if label := details.Data.Label; !strings.ContainsFunc(label, func(r rune) bool { return !unicode.IsPrint(r) }) {
			keep = " --keep " + jobdir.ShellWord(label)
		}
	}
	if b.usesPlugin() {
		predict += " (add --plugins with the folder of the job's plugins)"
	}
	commands = append(commands,
		Command{predict, "tandem predict " + rows + " --out predictions.csv"},
		Command{transform, "tandem transform " + rows + keep + " --out selected.csv"})
	if size := b.smallerSize(); size > 0 {
		fewer := "the best " + strings.TrimPrefix(b.some(size), "1 ")
		if b.Choice != nil && b.Choice.Ranked { // a search might find a better selection of that size
			fewer = "the first " + strings.TrimPrefix(b.some(size), "1 ") + " in order of importance"
		}
		commands = append(commands, Command{
			"Or with fewer, such as " + fewer,
			fmt.Sprintf("tandem transform %s%s --size %d --out fewer.csv", rows, keep, size),
		})
	}
	return append(commands, b.takingTheRival()...)
}

// takingTheRival returns the lines of a plan that train the run's learner on a rival's selection, if one has won.
func (b best) takingTheRival() []Command {
	winners := b.winningSelections(b.standings())
	if len(winners) == 0 {
		return nil
	}
	var quoted []string
	for _, name := range winners[0].selected {
		quoted = append(quoted, strconv.Quote(name))
	}
	return []Command{
		{"For a model of " + winners[0].phrase + " instead, set this in the plan", "strategies: [all]"},
		{
			"Set this too, and run the plan with another --out",
			"subsets: [{name: rival, groups: [" + strings.Join(quoted, ", ") + "]}]",
		},
	}
}

// WhileUnfinished returns the commands for a job that has not ended.
func WhileUnfinished(at Place) []Command {
	if at.Fetch != "" {
		return []Command{{"Once it has ended, fetch the model and the report", at.Fetch}}
	}
	return []Command{
		{"Bring this report up to date", "tandem report " + at.folder()},
		{"Continue the job, if it was stopped", jobdir.ResumeCommand(cmp.Or(at.Folder, "."))},
	}
}

func (p Place) folder() string { return pathWord(cmp.Or(p.Folder, ".")) }

// pathWord writes a path so that neither a shell nor the parser of flags takes it for more.
func pathWord(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	return jobdir.ShellWord(path)
}

func (b best) usesPlugin() bool {
	return slices.ContainsFunc(b.plan.Learners, func(i int) bool { return b.details.Plan.Learners[i].Plugin != "" })
}

// smallerSize returns the saved size that is nearest to half of the run's own, or 0 if none is smaller.
func (b best) smallerSize() int {
	own := len(b.Selected)
	sizes := slices.DeleteFunc(b.SavedSizes(), func(size int) bool { return size < 1 || size >= own })
	if len(sizes) == 0 {
		return 0
	}
	distance := func(size int) int { return max(2*size-own, own-2*size) }
	return slices.MinFunc(sizes, func(x, y int) int { return cmp.Compare(distance(x), distance(y)) })
}
