package main

// Most of a small scan is start-up and the compiling of the policies. So the scripts
// send their command lines to workers, which are processes that stay and pay for that once.
// A worker takes one at a time, since the working folder and the environment are a process's own.

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime/debug"
	"strings"
	"sync"
	"time"
)

// workerVariable makes the test binary a worker.
const workerVariable = "AGY_TEST_WORKER"

// commandLine is what a new process would be started with.
type commandLine struct {
	Dir  string
	Env  map[string]string
	Args []string
}

// reply is ran, in a form that gob can send.
type reply struct {
	Code           int
	Stdout, Stderr string
}

// serve is a worker's main function. It ends when the tests close its input.
func serve() error {
	debug.SetGCPercent(400) // the live heap is small
	requests, replies := gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)
	for {
		var line commandLine
		if err := requests.Decode(&line); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		result, err := line.run()
		if err != nil {
			return err
		}
		if err := replies.Encode(result); err != nil {
			return err
		}
	}
}

func (c commandLine) run() (reply, error) {
	os.Clearenv()
	err := os.Chdir(c.Dir)
	for name, value := range c.Env {
		err = errors.Join(err, os.Setenv(name, value))
	}
	if err != nil {
		return reply{}, err
	}
	var stdout, stderr strings.Builder
	a := &app{stdout: &stdout, stderr: &stderr, now: scriptClock}
	code := a.run(context.Background(), c.Args)
	// Windows cannot remove a folder that a process stands in.
	return reply{code, stdout.String(), stderr.String()}, os.Chdir(string(os.PathSeparator))
}

// scriptClock is the time in $NOW.
func scriptClock() time.Time {
	now, err := time.Parse(time.RFC3339, os.Getenv("NOW"))
	if err != nil {
		panic(err)
	}
	return now
}

type worker struct {
	process  *exec.Cmd
	input    io.Closer
	requests *gob.Encoder
	replies  *gob.Decoder
}

// workerPool starts as many workers as there are command lines at once.
type workerPool struct {
	mutex sync.Mutex
	idle  []*worker
}

func (p *workerPool) run(line commandLine) (ran, error) {
	w, err := p.take()
	if err != nil {
		return ran{}, err
	}
	var result reply
	if err := errors.Join(w.requests.Encode(line), w.replies.Decode(&result)); err != nil {
		return ran{}, fmt.Errorf("the program crashed, as stderr shows: %w", errors.Join(err, w.stop()))
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.idle = append(p.idle, w)
	return ran{result.Code, result.Stdout, result.Stderr}, nil
}

func (p *workerPool) take() (*worker, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if last := len(p.idle) - 1; last >= 0 {
		w := p.idle[last]
		p.idle = p.idle[:last]
		return w, nil
	}
	process := exec.Command("agy-audit")
	process.Env, process.Stderr = append(os.Environ(), workerVariable+"=1"), os.Stderr
	input, inputErr := process.StdinPipe()
	output, outputErr := process.StdoutPipe()
	if err := errors.Join(inputErr, outputErr); err != nil {
		return nil, err
	}
	return &worker{process, input, gob.NewEncoder(input), gob.NewDecoder(output)}, process.Start()
}

// stop fails if a worker does, as it does after a data race under -race.
func (p *workerPool) stop() (err error) {
	for _, w := range p.idle {
		err = errors.Join(err, w.stop())
	}
	return err
}

func (w *worker) stop() error { return errors.Join(w.input.Close(), w.process.Wait()) }
