package notebook

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"os"
	"sync"
	"time"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"
	"golang.org/x/term"
)

// An output is one thing to show, in every form that it has.
type output struct {
	text, markdown string
	png, gif       []byte
}

// A screen is where a cell's output goes.
type screen interface {
	show(output)
	// status redraws the one line that shows progress; empty text erases it.
	status(text string, fraction float64)
	flush()
}

// newScreen returns Jupyter or the terminal. Progress shows only if someone watches.
func newScreen(watched bool) screen {
	if gonbui.IsNotebook {
		return &jupyter{watched: watched}
	}
	s := &terminal{out: os.Stdout, progress: io.Discard}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		s.progress = os.Stderr
	}
	return s
}

type jupyter struct {
	watched  bool
	mu       sync.Mutex
	statusID string
	visible  bool // whether the bar is on the page
}

func (o output) data() map[protocol.MIMEType]any {
	data := map[protocol.MIMEType]any{protocol.MIMETextPlain: o.text}
	if o.markdown != "" {
		data[protocol.MIMETextMarkdown] = o.markdown
	}
	if o.png != nil {
		data[protocol.MIMEImagePNG] = o.png
	}
	if o.gif != nil { // as HTML, since exported pages drop image/gif
		data[protocol.MIMETextHTML] = fmt.Sprintf(`<img alt="%s" src="data:image/gif;base64,%s">`,
			html.EscapeString(o.text), base64.StdEncoding.EncodeToString(o.gif))
	}
	return data
}

func (j *jupyter) show(o output) {
	j.status("", 0)
	j.mu.Lock()
	defer j.mu.Unlock()
	j.statusID = "" // the next bar goes below this output
	gonbui.SendData(&protocol.DisplayData{Data: o.data()})
}

func (j *jupyter) status(text string, fraction float64) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if !j.watched || text == "" && !j.visible {
		return
	}
	j.visible = text != ""
	if j.statusID == "" {
		j.statusID = gonbui.UniqueId()
	}
	if text != "" {
		text = fmt.Sprintf(`<progress max="1" value="%.4f" style="width:16em;vertical-align:middle"></progress> %s`, fraction, html.EscapeString(text))
	}
	gonbui.UpdateHTML(j.statusID, text)
}

// flush waits for the kernel, but not for one that has gone away.
func (*jupyter) flush() {
	done := make(chan struct{})
	go func() {
		gonbui.Sync()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(30 * time.Second):
	}
}

type terminal struct{ out, progress io.Writer }

func (t *terminal) show(o output) {
	t.status("", 0)
	_, _ = fmt.Fprintln(t.out, o.text)
}

func (t *terminal) status(text string, _ float64) { _, _ = fmt.Fprint(t.progress, "\r\x1b[K", text) }

func (*terminal) flush() {}

// render returns what write writes, or ends the cell.
func render(write func(io.Writer) error) []byte {
	var b bytes.Buffer
	Check(write(&b))
	return b.Bytes()
}
