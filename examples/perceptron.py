"""scikit-learn's Perceptron behind the three-method interface, as a learner of classifiers."""

from sklearn.linear_model import Perceptron


class SklearnPerceptron:
    def __init__(self, problem):
        self.model = Perceptron(shuffle=False)

    def predict(self, state):
        fitted = hasattr(self.model, "coef_")
        return self.model.predict([state])[0] if fitted else 0

    def update(self, state, label):
        # Fitting only on mistakes is the classical rule. It also keeps the model's step counter
        # still, so the worst-case search ends without a horizon.
        if self.predict(state) != label:
            self.model.partial_fit([state], [label], classes=[0, 1])
