package run

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"errors"
	"fmt"
	"maps"
	"path"
	"reflect"
	"runtime"
	"strings"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/internal/fingerprint"
)

// Function returns a function of the same type as f, which answers from the cache if f has had the same
// arguments before. A call whose last result is an error other than nil is not kept.
func Function[F any](r Runner, version string, f F) F {
	function := reflect.ValueOf(f)
	if function.Kind() != reflect.Func || function.IsNil() {
		panic(fmt.Sprintf("only a function can be cached, and this is a %T: give the function's name, with no brackets after it", f))
	}
	title, t := strings.TrimPrefix(path.Base(runtime.FuncForPC(function.Pointer()).Name()), "main."), function.Type()
	fields := lo.Times(t.NumOut(), func(i int) reflect.StructField {
		return reflect.StructField{Name: fmt.Sprint("Result", i), Type: t.Out(i)}
	})
	call := lo.Ternary(t.IsVariadic(), function.CallSlice, function.Call)

	return reflect.MakeFunc(t, func(args []reflect.Value) []reflect.Value {
		var question any = append(lo.Map(args, func(arg reflect.Value, _ int) any { return arg.Interface() }), f)
		if version != "" {
			question = fingerprint.Versioned{Text: version, Value: question}
		}
		key, kept := r.Key(title, question), reflect.New(reflect.StructOf(fields))
		defer r.Cache.lock(r.Context, key, func() {})()
		if r.read(title, key, kept.Interface()) {
			return lo.Times(len(fields), kept.Elem().Field)
		}
		results := call(args)
		for i, result := range results {
			if err, _ := result.Interface().(error); err != nil {
				return results
			}
			kept.Elem().Field(i).Set(result)
		}
		if err := survives(kept); err != nil {
			r.Notice(fmt.Sprintf("%s is not cached, and is computed at every call: %v.", title, err))
		} else {
			r.write(title, key, kept.Interface())
		}
		return results
	}).Interface().(F)
}

// survives returns an error unless the struct behind a pointer comes back from encoding/gob as it was.
func survives(value reflect.Value) error {
	var content bytes.Buffer
	back := reflect.New(value.Type().Elem()).Interface()
	if err := cmp.Or(gob.NewEncoder(&content).EncodeValue(value), gob.NewDecoder(&content).Decode(back)); err != nil {
		return err
	}
	if !maps.Equal(fingerprint.Fields(value.Interface(), nil), fingerprint.Fields(back, nil)) {
		return errors.New("a part of its result would be lost; start the names of its fields with capitals")
	}
	return nil
}
