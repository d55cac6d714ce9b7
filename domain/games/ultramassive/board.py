def variables(content, scene):
    return {}
