package tablefile

import (
	"bytes"
	"fmt"
	"regexp"

	"github.com/xuri/excelize/v2"
)

// unsaved says how the formulas of a sheet were saved by a library that does not calculate them.
type unsaved struct {
	// empty is set if any has no value, and zero if a saved 0 may only hold a value's place.
	empty, zero bool
}

var (
	// bareFormula matches a formula without a value. An empty value is a true one only in a cell of the type "str".
	bareFormula = regexp.MustCompile(`</f></c>|<c( [rs]="\w+"| t="n")*><f[^>]*>[^<]*</f><v ?(/>|></v>)`)
	// arrayOfZeros matches a formula that fills several cells, of which only the first holds it.
	arrayOfZeros = regexp.MustCompile(`<f t="array" ref="(\w+:\w+)"[^>]*>[^<]*</f><v>0</v>`)
)

// findUnsaved looks through a sheet's XML. XlsxWriter saves 0 for each formula, and asks for a calculation on
// loading. A program that converts its file may keep the zeros and drop the request.
func (w *workbook) findUnsaved(sheet []byte) (unsaved, error) {
	formulas := bytes.Count(sheet, []byte("</f>"))
	if formulas == 0 {
		return unsaved{}, nil
	}
	properties, err := w.book.GetCalcProps()
	if err != nil {
		return unsaved{}, w.damaged(err)
	}
	requested := properties.FullCalcOnLoad != nil && *properties.FullCalcOnLoad
	zeros := bytes.Count(sheet, []byte("</f><v>0</v>"))
	found := unsaved{empty: bareFormula.Match(sheet), zero: zeros == formulas || zeros > 0 && requested}
	if found.zero {
		if array := arrayOfZeros.FindSubmatch(sheet); array != nil {
			return found, w.uncalculated(string(array[1]))
		}
	}
	return found, nil
}

// covers reports whether a cell with this stored value has to be calculated, if it has a formula.
func (u unsaved) covers(stored string) bool {
	return stored == "" && u.empty || stored == "0" && u.zero
}

// calculate replaces a cell's stored and shown values by those of its formula, if it has one.
func (w *workbook) calculate(sheet, cell string, stored, shown *string) (err error) {
	if formula, _ := w.book.GetCellFormula(sheet, cell); formula == "" {
		return nil
	}
	*stored, err = w.book.CalcCellValue(sheet, cell, excelize.Options{RawCellValue: true})
	if err == nil {
		*shown, err = w.book.CalcCellValue(sheet, cell)
	}
	if err != nil {
		return w.uncalculated(cell)
	}
	return nil
}

func (w *workbook) uncalculated(cell string) error {
	return fmt.Errorf("%s, cell %s: the formula has no saved value and gives none; "+
		"open the file in a spreadsheet, recalculate and save it, or replace the formula by its value", w.Path, cell)
}
