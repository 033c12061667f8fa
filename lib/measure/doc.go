// Package measure scores samples and chains: Parzen log-likelihood, classes
// visited, autocorrelation time and clean frames. It also has the paired t-test.
//
// No one of the sample scores is enough. Parzen estimates reward blur, and
// scribble visits many classes, so report them together and look at the images.
package measure
