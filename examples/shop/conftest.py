pytest_plugins = ["dtengine.bdd.plugin"]
