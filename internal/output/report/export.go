package report

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tandem-fs/tandem/internal/data/table"
)

// files returns a table in each format, by file name.
func (t tabular) files() map[string][]byte {
	t = t.keeping(func(i int) bool { return t.columns[i].axis == "" })
	return map[string][]byte{t.name + ".csv": t.csv(), t.name + ".md": t.markdown(), t.name + ".tex": t.latex()}
}

// csv gives numbers in full and without marks, for programs to read.
func (t tabular) csv() []byte {
	records := [][]string{nil}
	for _, c := range t.columns {
		titles := c.inCSV
		if titles == nil {
			titles = []string{c.title}
		}
		for _, title := range titles {
			records[0] = append(records[0], table.SpreadsheetText(title))
		}
	}
	for _, row := range slices.Concat(t.rows, t.footer) {
		record := make([]string, 0, len(records[0]))
		for i, c := range row {
			fields := make([]string, max(1, len(t.columns[i].inCSV)))
			if !t.columns[i].numeric {
				fields[0] = table.SpreadsheetText(c.text)
			}
			for j, x := range c.exact {
				fields[j] = strconv.FormatFloat(x, 'f', -1, 64)
			}
			record = append(record, fields...)
		}
		records = append(records, record)
	}
	var b bytes.Buffer
	_ = csv.NewWriter(&b).WriteAll(records) // a Buffer takes every write
	if utf8.RuneCount(b.Bytes()) < b.Len() {
		return append([]byte("\uFEFF"), b.Bytes()...) // or Excel would read it in the local code page
	}
	return b.Bytes()
}

var markdownText = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`, "^", `\^`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;",
)

func (t tabular) markdown() []byte {
	var b bytes.Buffer
	plain := func(s string) string { return markdownText.Replace(visible(s)) }
	writeRow := func(row []cell) {
		write(&b, "| ", strings.Join(typeset(row, plain, "**", "**"), " | "), " |\n")
	}
	fmt.Fprintf(&b, "**%s**\n\n", plain(t.title))
	writeRow(t.heading())
	b.WriteString("|" + t.alignment("---|", "--:|") + "\n")
	for _, row := range slices.Concat(t.rows, t.footer) {
		writeRow(row)
	}
	if t.note != "" {
		fmt.Fprintf(&b, "\n%s\n", plain(t.note))
	}
	return b.Bytes()
}

// latexText also covers the report's own signs, which pdfLaTeX does not take as UTF-8.
// The brackets and the star would be read as options of the \\ before them.
var latexText = strings.NewReplacer(
	`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "$", `\$`, "&", `\&`, "#", `\#`, "_", `\_`, "%", `\%`,
	"^", `\textasciicircum{}`, "~", `\textasciitilde{}`, "<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`,
	"[", "{[}", "]", "{]}", "*", "{*}", "--", "-{}-{}", "`", `\textasciigrave{}`, `"`, `\texttt{"}`,
	"α", `$\alpha$`, "−", "$-$", "×", `$\times$`, "·", `$\cdot$`,
	"₀", "$_0$", "₁", "$_1$", "₂", "$_2$", "₃", "$_3$", "₄", "$_4$",
	"₅", "$_5$", "₆", "$_6$", "₇", "$_7$", "₈", "$_8$", "₉", "$_9$",
	markUp, `$\uparrow$`, markDown, `$\downarrow$`, markWinner, `$\star$`, markOverBudget, `$\dagger$`,
)

func (t tabular) latex() []byte {
	var b bytes.Buffer
	plain := func(s string) string { return latexText.Replace(visible(s)) }
	fmt.Fprintf(&b, "%% %s\n%% Needs \\usepackage{booktabs}.\n", plain(strings.TrimSpace(t.title+". "+t.note)))
	fmt.Fprintf(&b, "\\begin{tabular}{%s}\n", t.alignment("l", "r"))
	rule := `\toprule`
	for _, rows := range [][][]cell{{t.heading()}, t.rows, t.footer} {
		if len(rows) > 0 {
			fmt.Fprintln(&b, rule)
		}
		for _, row := range rows {
			write(&b, strings.Join(typeset(row, plain, `\textbf{`, "}"), " & "), " \\\\\n")
		}
		rule = `\midrule`
	}
	b.WriteString("\\bottomrule\n\\end{tabular}\n")
	return b.Bytes()
}

func (t tabular) heading() (row []cell) {
	for _, c := range t.columns {
		row = append(row, text(c.title))
	}
	return row
}

func (t tabular) alignment(left, right string) (all string) {
	for _, c := range t.columns {
		if c.numeric {
			all += right
		} else {
			all += left
		}
	}
	return all
}

func typeset(row []cell, plain func(string) string, bold, endBold string) []string {
	fields := make([]string, len(row))
	for i, c := range row {
		fields[i] = c.text
		if strings.ContainsFunc(c.text, func(r rune) bool { return r != '.' && (r < '0' || r > '9') }) {
			fields[i] = plain(c.text) // most cells are bare numbers, and are spared the cost
		}
		if c.strong {
			fields[i] = bold + strings.TrimSpace(fields[i]) + endBold
		}
		if c.mark != "" {
			fields[i] += " " + plain(c.mark)
		}
	}
	return fields
}
