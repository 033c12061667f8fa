// Package measure scores models, samples and chains: likelihoods, Parzen log-likelihood, classes
// visited, autocorrelation time, clean frames and disentangling.
//
// No one of the sample scores is enough. Parzen estimates reward blur, and
// scribble visits many classes, so report them together and look at the images.
package measure
