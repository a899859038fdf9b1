package tablefile

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// A mergedRange shows the value of its top left cell in all its cells. Rows and columns count from 1.
type mergedRange struct {
	top, bottom, left, right int
	value                    string
}

// mergedCells fills in the merged ranges of a sheet whose rows come in order.
type mergedCells struct {
	// waiting are the ranges below the current row, by their tops, and open those that reach it.
	waiting, open []mergedRange
	// used marks the columns in which an earlier row has a value.
	used []bool
}

var mergeTag = regexp.MustCompile(`mergeCell\s+ref=["']([A-Z]+\d+):([A-Z]+\d+)["']`)

// findMerged reads a sheet's ranges from its XML, since the library's own list takes quadratic time.
func findMerged(sheet []byte) *mergedCells {
	m := new(mergedCells)
	_, list, _ := bytes.Cut(sheet, []byte("mergeCells"))
	for _, corners := range mergeTag.FindAllSubmatch(list, -1) {
		left, top, err := excelize.CellNameToCoordinates(string(corners[1]))
		right, bottom, otherErr := excelize.CellNameToCoordinates(string(corners[2]))
		if err == nil && otherErr == nil && left <= right {
			m.waiting = append(m.waiting, mergedRange{top: top, bottom: bottom, left: left, right: right})
		}
	}
	slices.SortStableFunc(m.waiting, func(a, b mergedRange) int { return cmp.Compare(a.top, b.top) })
	return m
}

// fill gives a row's merged cells their values, and counts them. A row with no value outside such cells is a title
// or the lower half of a tall row, and stays as it is. A value spreads sideways only into columns that have
// begun, so that a heading over several columns does not become their names.
func (m *mergedCells) fill(line int, cells []string) (_ []string, visited int) {
	if len(m.waiting)+len(m.open) == 0 {
		return cells, 0
	}
	m.open = slices.DeleteFunc(m.open, func(r mergedRange) bool { return r.bottom < line })
	own := len(slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" }))
	for ; len(m.waiting) > 0 && m.waiting[0].top <= line; m.waiting = m.waiting[1:] {
		if r := m.waiting[0]; r.left <= len(cells) && cells[r.left-1] != "" {
			r.value = cells[r.left-1]
			m.open = append(m.open, r)
		}
	}
	for _, r := range m.open {
		visited += 1 + r.right - r.left
		for column := r.left; column <= r.right && own > oneIf(r.top == line); column++ {
			if column == r.left || column <= len(m.used) && m.used[column-1] {
				cells = append(cells, make([]string, max(column-len(cells), 0))...)
				cells[column-1] = r.value
			}
		}
	}
	m.used = append(m.used, make([]bool, max(len(cells)-len(m.used), 0))...)
	for i, cell := range cells {
		m.used[i] = m.used[i] || cell != ""
	}
	return cells, visited
}

// sheetXML returns the part of the workbook that holds a sheet.
func (w *workbook) sheetXML(name string) ([]byte, error) {
	var id string
	for _, sheet := range w.book.WorkBook.Sheets.Sheet {
		if strings.EqualFold(sheet.Name, name) {
			id = sheet.ID
		}
	}
	root, err := w.linkedPart("", func(l link) bool { return strings.HasSuffix(l.Type, "/officeDocument") })
	if err != nil {
		return nil, err
	}
	sheet, err := w.linkedPart(root, func(l link) bool { return l.ID == id })
	return w.part(sheet), err
}

// A link leads from one part of a workbook to another.
type link struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

// linkedPart follows one of the links of a part, or of the whole file if from is "".
func (w *workbook) linkedPart(from string, pick func(link) bool) (string, error) {
	var list struct {
		Links []link `xml:"Relationship"`
	}
	folder, name := path.Split(from)
	if err := xml.Unmarshal(w.part(folder+"_rels/"+name+".rels"), &list); err != nil {
		return "", w.damaged(err)
	}
	at := slices.IndexFunc(list.Links, pick)
	if at < 0 {
		return "", w.damaged("a part is not listed")
	}
	target, absolute := strings.CutPrefix(strings.ReplaceAll(list.Links[at].Target, `\`, "/"), "/")
	if absolute {
		return target, nil
	}
	return path.Join(folder, target), nil
}

func (w *workbook) part(name string) []byte {
	stored, _ := w.book.Pkg.Load(name)
	data, _ := stored.([]byte)
	return data
}
