//go:build endtoend

package endtoend

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
)

// JavaScript expressions for what the active cell shows.
const (
	pictures = `$('.jp-Cell.jp-mod-active .jp-OutputArea img').filter(i => i.naturalWidth > 0).map(i => i.src).join()`
	printed  = `$('.jp-Cell.jp-mod-active .jp-OutputArea').map(o => o.textContent).join()`
	bar      = `($('.jp-Cell.jp-mod-active progress')[0]?.position ?? -1)`
)

func TestFirstNotebookInABrowser(t *testing.T) {
	lab, _ := startLab(t, t.TempDir())
	p := open(t, startBrowser(t), lab, firstNotebook)

	t.Log("run all, and see a picture")
	p.choose("Edit", "Clear Outputs of All Cells")
	p.until("the saved pictures are gone", `$('.jp-OutputArea img').length == 0`)
	p.choose("Run", "Run All Cells")
	p.until("the cells start", anyRunning)
	p.finish()
	p.wantNoErrors()
	code := p.source("figure.Filters")
	p.until("the filters show", pictures)
	before := p.value(pictures)

	t.Log("change a setting, and see a new result")
	p.retype(change(t, code, `Hidden: *\d+`, "Hidden: 81"))
	p.start()
	p.finish()
	p.wantNoErrors()
	p.until("other filters show", pictures)
	if p.value(pictures) == before {
		t.Fatal("the picture did not change with the setting")
	}

	t.Log("see a progress bar move")
	p.source("figure.Filters")
	p.retype(longCell)
	p.start()
	p.until("a progress bar shows", bar+" >= 0")
	p.until("the bar moves", fmt.Sprintf("%s > %s + 0.01", bar, p.value(bar)))
	reached, err := strconv.ParseFloat(p.value(bar), 64)
	if err != nil {
		t.Fatal(err)
	}

	t.Log("interrupt, rerun, and see it resume")
	p.interrupt()
	p.start()
	p.until("the bar is back", bar+" >= 0")
	if resumed, _ := strconv.ParseFloat(p.value(bar), 64); resumed < reached {
		t.Errorf("the bar had reached %g, and is back at %g", reached, resumed)
	}
	if text := p.value(printed); !strings.Contains(strings.ToLower(text), "resum") {
		t.Errorf("the cell does not say that it resumed: %s", text)
	}
	p.interrupt()
}

// longCell outlasts the test on any machine.
const longCell = `%%
nb := notebook.Open(preset)
defer nb.Close()
_, err := nb.RBM(nb.MNIST().Train.Binarize(30), rbm.Config{Hidden: 500, Batch: 10, Epochs: 300})
notebook.Check(err)`

func (p page) interrupt() {
	p.t.Helper()
	p.choose("Kernel", "Interrupt Kernel")
	p.finish()
	p.until("the cell says that it was interrupted, and drops its bar", printed+".includes('Interrupted') && "+bar+" < 0")
}

func change(t *testing.T, code, pattern, replacement string) string {
	t.Helper()
	changed := regexp.MustCompile(pattern).ReplaceAllString(code, replacement)
	if changed == code {
		t.Fatalf("nothing matches %s in\n%s", pattern, code)
	}
	return changed
}

func TestSliderInABrowser(t *testing.T) {
	lab, _ := startLab(t, t.TempDir())
	p := open(t, startBrowser(t), lab, "playground.ipynb")
	p.choose("Edit", "Clear Outputs of All Cells")
	p.source(".Explore(")
	p.choose("Run", "Run All Above Selected Cell")
	p.start()
	slider := p.MustElement(current + `.jp-OutputArea input[type="range"]`)
	p.until("the first picture shows", pictures)
	before := p.value(pictures)

	key := input.End
	if slider.MustEval(`() => this.value == this.max`).Bool() {
		key = input.Home
	}
	slider.MustType(key)
	p.until("the picture changes", fmt.Sprintf("![%q, ''].includes(%s)", before, pictures))
	if folder := os.Getenv("SCREENSHOTS"); folder != "" {
		slider.MustScrollIntoView()
		p.MustScreenshot(filepath.Join(folder, "sliders.png"))
	}

	p.MustElementR(current+".jp-OutputArea button", "Done").MustClick()
	p.finish()
	p.wantNoErrors()
}
