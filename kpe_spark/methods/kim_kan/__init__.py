"""Kim & Kan 2009: any combination of its rules, features and classifiers, and the systems that it names."""
