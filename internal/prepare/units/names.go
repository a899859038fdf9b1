package units

import (
	"regexp"
	"strings"
	"unicode"
)

// RowIndex is the name under which to judge a file's index, which has none of its own.
const RowIndex = "row index"

// The patterns match a name as Words returns it.
const (
	idWord     = `(id|ids|uid|uuid|guid|identifier)`
	numberWord = `(no|nr|num|number|code|key|name)`
	// A subject is what is measured several times. A looseWord may also name a count or a measurement.
	subjectWord = `(patient|subject|subj|participant|respondent|volunteer|donor|speaker|animal|mouse|rat|specimen)`
	looseWord   = `(pat|pt|person|individual|user|customer|client|student|employee|author|writer|household)`
	eitherWord  = `(` + subjectWord + `|` + looseWord + `)`
)

var (
	wordStart = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	idName    = regexp.MustCompile(`(^| )` + idWord + `$|^id |^(idx|index|key|row|row ?(names?|num|number|id)|unnamed 0)$`)
	// A subjectID is one beyond doubt. The three that follow it say less and less.
	subjectID = regexp.MustCompile(`(^| )` + eitherWord + ` ?` + idWord + `$|^id ` + eitherWord +
		`$|^(qid|pid|ptid|mrn|eid|usubjid)$`)
	subjectName = regexp.MustCompile(`^` + subjectWord + `$|(^| )` + subjectWord + ` ?` + numberWord + `$`)
	looseNumber = regexp.MustCompile(`(^| )` + looseWord + ` ?` + numberWord + `$`)
	looseName   = regexp.MustCompile(`^(` + looseWord + `|name|` + RowIndex + `)$`)
	bareSubject = regexp.MustCompile(`^` + subjectWord + `$`)
	// A categoryName, such as product_type_id, numbers kinds of thing.
	categoryName = regexp.MustCompile(`(^| )(type|kind|category|class|status|level|state|country|region|source) id$`)
	// A serialName is often that of row numbers.
	serialName = regexp.MustCompile(`^(no|nr|num|number|obs|seq|serial|(case|record|sample|serial) ?` +
		numberWord + `?)$`)
)

// Words writes patientID and Patient_Id alike, as "patient id".
func Words(name string) string {
	name = strings.ToLower(wordStart.ReplaceAllString(name, "$1 $2"))
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ")
}

// CalledID reports whether a column's name says that it holds ids, of rows or of units.
func CalledID(name string) bool { return idName.MatchString(Words(name)) || NamesSubjects(name) }

// MayBeID is CalledID, and also true of a name such as "patient".
func MayBeID(name string) bool {
	return CalledID(name) || subjectName.MatchString(Words(name)) || looseName.MatchString(Words(name))
}

// NamesSubjects reports whether a name suggests that equal values are one subject, in whichever file they are.
func NamesSubjects(name string) bool {
	name = Words(name)
	return subjectID.MatchString(name) || looseNumber.MatchString(name) ||
		subjectName.MatchString(name) && !bareSubject.MatchString(name)
}
