def free(total):
    limit = 50
    return total > limit
