"""The convolutional network of Ramujee et al. (2024). Only training and export load Keras."""

import os

# Both are read when Keras is first imported. The compiled loop is TensorFlow's.
os.environ.setdefault("KERAS_BACKEND", "tensorflow")
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
