package units

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tandem-fs/tandem/internal/data/table"
)

// fewestRows are needed before it means anything that values all differ.
const fewestRows = 20

// The patterns match a name as words returns it.
const (
	idWord     = `(id|ids|uid|uuid|guid|identifier)`
	numberWord = `(no|nr|num|number|code|key|name)`
	// A subject is what is measured several times.
	subjectWord = `(patient|pat|pt|subject|subj|participant|person|individual|respondent|volunteer|donor|user|` +
		`customer|client|student|employee|speaker|author|writer|household|animal|mouse|rat|specimen)`
)

var (
	wordStart = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	code      = regexp.MustCompile(`^[\pL_#-]*\d[\pL\d_/-]*$`)
	idName    = regexp.MustCompile(`(^| )` + idWord + `$|^id |^(idx|index|key|row|row ?(names?|num|number|id)|unnamed 0)$`)
	// subjectName is an id of subjects beyond doubt. BareName may be one, or an ordinary category.
	subjectName = regexp.MustCompile(`(^| )` + subjectWord + ` ?(` + idWord + `|` + numberWord + `)$|^id ` +
		subjectWord + `$|^(qid|pid|ptid|mrn|eid|usubjid)$`)
	bareName = regexp.MustCompile(`^(` + subjectWord + `|name)$`)
	// A categoryName, such as product_type_id, numbers kinds of thing.
	categoryName = regexp.MustCompile(`(^| )(type|kind|category|class|status|level|state|country|region|source) id$`)
)

// words writes patientID and Patient_Id alike, as "patient id".
func words(name string) string {
	name = strings.ToLower(wordStart.ReplaceAllString(name, "$1 $2"))
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ")
}

// CalledID reports whether a column's name says that it holds ids, of rows or of units.
func CalledID(name string) bool { return idName.MatchString(words(name)) || NamesSubjects(name) }

// MayBeID is CalledID, and also true of a name such as "patient".
func MayBeID(name string) bool { return CalledID(name) || bareName.MatchString(words(name)) }

// NamesRows reports whether a column is an id of some rows, and says nothing else about them. Such is a text
// that hardly ever recurs. So are whole numbers that all differ, if the column's name, their order or their
// density shows that they were handed out and not measured.
func NamesRows(c *table.Column, rows []int) bool {
	switch {
	case c.Kind == table.Bag || len(rows) < fewestRows:
		return false
	case c.Kind == table.Text:
		return 20*len(c.Keys) >= 19*len(rows) && 20*tally(c, nil, rows).values >= 19*len(rows)
	case c.Sparse != nil && 2*len(c.Sparse.At) < len(rows):
		return false
	case areRowNumbers(c, rows):
		return true
	}
	return holdsCodes(c, rows) && MayBeID(c.Name) && 20*tally(c, nil, rows).values >= 19*len(rows)
}

func areRowNumbers(c *table.Column, rows []int) bool {
	seen := map[float64]bool{}
	least, most := math.Inf(1), math.Inf(-1)
	ascending := true
	for _, row := range rows {
		x := c.Number(row)
		if x != math.Trunc(x) || x < 0 || seen[x] { // a missing value too
			return false
		}
		seen[x] = true
		ascending = ascending && x > most
		least, most = min(least, x), max(most, x)
	}
	// Among n measurements in this range, about n²/(2·range) pairs would be equal.
	const fewestPairs = 9
	n := float64(len(rows))
	return ascending || n*n >= 2*fewestPairs*(most-least)
}

// holdsCodes reports whether the values of some rows are all whole numbers, or all texts such as P-017.
func holdsCodes(c *table.Column, rows []int) bool {
	if c.Kind == table.Text {
		return !slices.ContainsFunc(c.Keys, func(key string) bool { return !code.MatchString(key) })
	}
	return !slices.ContainsFunc(rows, func(row int) bool {
		x := c.Number(row)
		return !math.IsNaN(x) && x != math.Trunc(x)
	})
}

// Of numbers the values of a column of texts or numbers as units. A row without a value has None.
func Of(c *table.Column) []int32 {
	if c.Kind == table.Number { // numbered as the same column would be if read as text
		texts := make([]string, c.Rows())
		for row := range texts {
			texts[row], _ = c.Text(row)
		}
		c = table.NewTexts(c.Name, texts)
	}
	units := slices.Repeat([]int32{None}, c.Rows())
	for row := range units {
		if text, _ := c.Text(row); strings.TrimSpace(text) != "" {
			units[row] = c.Codes[c.Offsets[row]]
		}
	}
	return units
}

// A census describes the values of a column in some rows.
type census struct {
	// rows are those that have a value, and largest those of the commonest.
	values, rows, largest int
	// agreement is 0 if rows that share a value share their label as often as any do, and 1 if they always do.
	agreement float64
}

// tally takes a census. Without labels it leaves out the agreement.
func tally(c *table.Column, labels []int32, rows []int) (found census) {
	units := Of(c)
	ofUnit, ofLabel, ofBoth := map[int32]int{}, map[int32]int{}, map[[2]int32]int{}
	var sameUnit, sameLabel, sameBoth int // pairs of rows
	for _, row := range rows {
		unit := units[row]
		if unit == None {
			continue
		}
		found.rows++
		sameUnit += ofUnit[unit]
		ofUnit[unit]++
		found.largest = max(found.largest, ofUnit[unit])
		if labels != nil {
			both := [2]int32{unit, labels[row]}
			sameLabel += ofLabel[labels[row]]
			sameBoth += ofBoth[both]
			ofLabel[labels[row]]++
			ofBoth[both]++
		}
	}
	found.values = len(ofUnit)
	if pairs := found.rows * (found.rows - 1) / 2; sameUnit > 0 && sameLabel < pairs {
		byChance := float64(sameLabel) / float64(pairs)
		found.agreement = (float64(sameBoth)/float64(sameUnit) - byChance) / (1 - byChance)
	}
	return found
}

// Evidence says how sure it is that a column holds units.
type Evidence int

// The degrees of evidence.
const (
	NoUnits Evidence = iota
	// ByValues is for a column that could also be a category with many values.
	ByValues
	// ByName is for a column that is called an id of subjects, or is the plan's id.
	ByName
)

// Judge weighs whether the values that recur in some rows of a column are units, or an ordinary category.
// New rows bring new units, but the same categories. IsID says that the user calls it an id.
func Judge(c *table.Column, isID bool, labels []int32, rows []int) Candidate {
	if c.Kind == table.Bag || c.Kind == table.Text && len(c.Keys) == c.Rows() {
		return Candidate{}
	}
	name := words(c.Name)
	named := isID || MayBeID(c.Name) && !categoryName.MatchString(name)
	if !named && (c.Kind == table.Number || len(c.Keys) < 20) {
		return Candidate{}
	}
	codes := holdsCodes(c, rows)
	if !codes && (c.Kind == table.Number || !named) {
		return Candidate{}
	}
	found := tally(c, labels, rows)
	many := found.values >= 20 && 50*found.values >= found.rows
	sharesLabels := found.values >= 10 && found.agreement >= 0.5
	switch {
	case found.values < 5 || found.values == found.rows: // too few to split by, or none recurs
	case isID, name == "id", subjectName.MatchString(name):
		return Candidate{c, ByName, found.values}
	case bareName.MatchString(name) && (codes || many):
		return Candidate{c, ByName, found.values}
	case named && (many || sharesLabels):
		return Candidate{c, ByValues, found.values}
	case many && sharesLabels && 10*found.largest <= found.rows:
		return Candidate{c, ByValues, found.values}
	}
	return Candidate{}
}

// NamesSubjects reports whether a name alone shows that equal values are one subject, in whichever file they are.
func NamesSubjects(name string) bool { return subjectName.MatchString(words(name)) }

// A Candidate is a column, and what Judge found.
type Candidate struct {
	Column   *table.Column
	Evidence Evidence
	Values   int
}

// Beats reports whether c is the better column to split by: the surer, or else the coarser, as patients are beside visits.
func (c Candidate) Beats(other Candidate) bool {
	return c.Evidence > other.Evidence || c.Evidence == other.Evidence && c.Values < other.Values
}
